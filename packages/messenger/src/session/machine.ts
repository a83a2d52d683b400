import { Emitter } from '@verbline/core/util/emitter';
import { errorCode, VerblineError } from '@verbline/core/util/errors';
import { canBeDialled } from '../address.js';
import type { SessionEvents, SessionState, StateCause, TrafficCounts } from '../api.js';
import { Kind } from '../dialect.js';
import { sessionClosed, timeoutError, tooLargeError } from '../errors.js';
import type { Setup } from '../options.js';
import type { Policy } from '../policy.js';
import type { Frame } from '../wire/layout.js';
import { Outbox } from './outbox.js';
import type { Outgoing } from './outgoing.js';
import type { SessionPeer } from './peer.js';
import { SequenceState } from './sequence.js';

/** The open connection that carries a session. */
export interface Carrier {
  readonly connection: {
    readonly type: string;
    readonly input: { received: number };
    /** Reads on after the `Receiver` has refused a frame. */
    resume(): void;
    destroy(): void;
    close(timeout: number): Promise<void>;
  };
  /** The place of its address among the accepting end's. */
  readonly rank: number;
  /** It carried a message, or stayed open for a while. */
  readonly wasUseful: boolean;
  /** There is something new to write. */
  schedule(): void;
  tick(elapsed: number): void;
  /** Stops reading and writing, and leaves the connection open. */
  stop(): void;
  /** Acknowledges what has arrived, and tells the peer that the session is over. */
  sendGoodbye(): void;
}

export interface Dialling {
  /** Dials until a session opens or `stop` is called. */
  start(): void;
  stop(): void;
  /** Skips the rest of the back-off. */
  retryNow(): void;
  noteFault(carrier: Carrier, error: Error): void;
}

/** The layer that takes a session's frames. A method that returns false is called again after `resume`. */
export interface Receiver {
  /** Requests, pings and streams that wait for the peer. */
  readonly pending: number;
  /** The pings that wait for an answer, as the functions that give it, and the way to reject requests that are dropped. */
  readonly requests: { pings: Set<() => void>; fail(error: Error, shouldDrop: (message: Outgoing) => boolean): void };
  /** Whether the frame whose header has been read may be given memory. */
  admitHeader(frame: Frame): boolean;
  /** Whether the whole frame can be delivered now. */
  admit(frame: Frame): boolean;
  /** True if the frame was a message, or completed one. */
  deliver(frame: Frame): boolean;
  /** The frame that was being read will not be delivered. */
  discard(): void;
  /** Gives up all that was begun for the peer. */
  abandon(reason: Error): void;
  /** The outbox has become shorter. */
  written(): void;
  tick(elapsed: number): void;
}

export function newCounts(): TrafficCounts {
  const traffic = { messagesSent: 0, messagesReceived: 0, bytesSent: 0, bytesReceived: 0, replayed: 0, dropped: 0 };
  return { ...traffic, reconnects: 0, failovers: 0, failbacks: 0, faults: 0, resets: 0 };
}

/** A session's state from one connection to the next. It does no I/O, and emits its events in the middle of a change. */
export class SessionMachine extends Emitter<SessionEvents> {
  readonly policy: Policy;
  readonly peer: SessionPeer;
  readonly sequence = new SequenceState();
  readonly outbox: Outbox;
  readonly counts = newCounts();
  /** These two need the machine, so its maker sets them. */
  dialer!: Dialling;
  receiver!: Receiver;
  carrier: Carrier | undefined;
  state: SessionState = 'connecting';
  lossy: boolean;
  /** Whether this end began the session. */
  isOurs = false;
  /** `connect` has given it out, so it is kept for as long as the peer may be away. */
  isWanted = false;
  /** Why it is not open, or why it closed. */
  lastError: Error | undefined;
  readonly #idleTimeout: number;
  #last: { type: string; rank: number; cause: StateCause } | undefined;
  /** Milliseconds since it was last open. */
  #awayTime = 0;

  constructor(limits: Pick<Setup, 'queueBytes' | 'idleTimeout'>, policy: Policy, peer: SessionPeer) {
    super();
    this.#idleTimeout = limits.idleTimeout;
    this.policy = policy;
    this.lossy = policy.lossy;
    this.peer = peer;
    this.outbox = new Outbox(limits.queueBytes, peer.local.maxMessageSize, () => {
      if (this.carrier) this.carrier.schedule();
      else if (this.state === 'standby' && this.canDial && this.#isBusy && !this.outbox.isClosed) this.#redial('send');
    });
  }

  get canDial(): boolean {
    return !this.policy.server && canBeDialled(this.peer.addresses);
  }

  /** How many callers wait for something from the peer. */
  get waits(): number {
    return this.receiver.pending + this.outbox.blocked + (this.outbox.isFlushing ? 1 : 0);
  }

  /** Whether it has work for a connection, or must have one because the peer cannot dial. */
  get needsConnection(): boolean {
    return this.#isBusy || (this.canDial && !(this.policy.standby && this.peer.canReachUs));
  }

  get #isBusy(): boolean {
    return this.outbox.unsettled > 0 || this.receiver.pending > 0;
  }

  /** Takes a connection whose idents have been exchanged, in place of any other. */
  open(carrier: Carrier, cause: 'dialled' | 'accepted'): void {
    this.dialer.stop();
    this.#detach()?.connection.destroy();
    this.#countOpening(carrier, cause);
    this.#awayTime = 0;
    this.outbox.isExtended = this.peer.greeting !== undefined;
    this.outbox.rewind();
    this.#dropOversized();
    this.carrier = carrier;
    this.lastError = undefined;
    this.#enter('open', cause);
    carrier.schedule();
  }

  /** The open connection has failed. */
  fault(error: Error): void {
    const carrier = this.#detach();
    if (!carrier) return;
    carrier.connection.destroy();
    this.dialer.stop();
    this.dialer.noteFault(carrier, error);
    this.lastError = error;
    this.counts.faults++;
    if (this.lossy) this.end('fault', error);
    else if (this.canDial && this.needsConnection) this.#redial('fault', error);
    else this.#enter('standby', 'fault', error);
  }

  dialFailed(error: Error): void {
    this.lastError = error;
    this.counts.faults++;
    if (errorCode(error) === 'ERR_VERBLINE_CLOSED') this.end('fault', error);
    else if (!this.isWanted && this.#isOverdue) this.#giveUp(error);
    else this.#enter(this.state, 'fault', error);
  }

  /** Stops using the connection, and gives it to the dialer, which has a better one. */
  beginFailback(): Carrier {
    const carrier = this.#detach() as Carrier;
    this.#enter('reconnecting', 'failback');
    return carrier;
  }

  /** What was written cannot be replayed: the old peer may have acted on it, and the new one cannot tell. */
  peerRestarted(): void {
    const message = `${this.peer.label} has restarted, or has forgotten the session`;
    const hint = 'The session goes on with the new peer. Send again what is safe to repeat.';
    const error = new VerblineError('ERR_VERBLINE_PEER_RESET', message, { hint });
    this.counts.resets++;
    this.sequence.rewind();
    this.sequence.clientCookie = 0n;
    this.emit('reset', error);
    const isFresh = ({ seq, role, kind }: Outgoing): boolean => seq === 0 && role !== 'reply' && kind === Kind.message;
    this.#drop(error, (message) => this.policy.resetCheck || !isFresh(message));
  }

  /** Closes the session. A graceful end leaves the connection open, for the caller to close. */
  end(cause: StateCause, reason?: Error, isGraceful = false): void {
    if (this.state === 'closed') return;
    const why = reason ?? this.lastError;
    const error = sessionClosed(this.peer.label, `closed${why ? `: ${why.message}` : ''}`, why);
    this.dialer.stop();
    const carrier = this.#detach();
    if (cause === 'close') carrier?.sendGoodbye();
    if (!isGraceful) carrier?.connection.destroy();
    this.lastError = error;
    this.outbox.isClosed = true;
    this.#drop(error, () => true);
    this.#enter('closed', cause, reason);
    this.emit('close');
  }

  tick(elapsed: number): void {
    this.carrier?.tick(elapsed);
    this.receiver.tick(elapsed);
    if (this.carrier || this.#isOverdue || this.state === 'closed') return;
    this.#awayTime += elapsed;
    if (!this.#isOverdue) return;
    if (!this.canDial) this.#giveUp();
    else if (this.isWanted) return;
    // A peer that is only idle keeps its session. If this dial fails, it has left.
    else if (this.state === 'standby') this.#redial('send');
    else this.dialer.retryNow();
  }

  get #isOverdue(): boolean {
    return this.#idleTimeout > 0 && this.#awayTime >= this.#idleTimeout;
  }

  #giveUp(cause?: Error): void {
    const hint = 'Raise ms_connection_idle_timeout to keep such sessions for longer.';
    this.end('fault', timeoutError(`The peer did not come back within ${this.#idleTimeout} ms`, hint, cause));
  }

  #redial(cause: StateCause, error?: Error): void {
    this.#enter('reconnecting', cause, error);
    this.dialer.start();
  }

  #detach(): Carrier | undefined {
    const { carrier } = this;
    this.carrier = undefined;
    carrier?.stop();
    this.receiver.discard();
    return carrier;
  }

  #enter(state: SessionState, cause: StateCause, error?: Error): void {
    const previous = this.state;
    this.state = state;
    this.emit('state', { state, previous, cause, error, type: this.carrier?.connection.type });
  }

  #countOpening({ connection: { type }, rank }: Carrier, cause: StateCause): void {
    const last = this.#last;
    this.#last = { type, rank, cause };
    if (last === undefined) return;
    const { types } = this.peer.local;
    const move = types.indexOf(type) - types.indexOf(last.type) || (cause === last.cause ? rank - last.rank : 0);
    this.counts.reconnects++;
    if (move !== 0) this.counts[move > 0 ? 'failovers' : 'failbacks']++;
  }

  /** Messages queued before the peer's limit was known would break every connection that carried them. */
  #dropOversized(): void {
    const own = this.peer.local.maxMessageSize;
    const limit = Math.min(own, this.peer.greeting?.maxMessageSize ?? own);
    this.outbox.maxMessageSize = limit;
    if (limit < own) this.#drop(tooLargeError(undefined, limit), ({ seq, size }) => seq === 0 && size > limit, false);
  }

  #drop(error: Error, shouldDrop: (message: Outgoing) => boolean, restarts = true): void {
    this.receiver.requests.fail(error, shouldDrop);
    const drop = this.outbox.drop(error, shouldDrop, restarts);
    this.counts.dropped += drop?.messages.length ?? 0;
    if (drop) this.emit('dropped', drop);
  }
}
