import { VerblineError } from '@verbline/core';
import { Emitter, errorCode } from '@verbline/core/internal';
import { canBeDialled } from '../address.js';
import type { DroppedMessage, SessionEvents, SessionState, StateCause } from '../api.js';
import { Kind } from '../dialect.js';
import { sessionClosed, timeoutError, tooLargeError } from '../errors.js';
import type { Settings } from '../options.js';
import type { Policy } from '../policy.js';
import type { FrameReader } from '../wire/frames.js';
import { newCounts } from './counts.js';
import type { Outgoing } from './outgoing.js';
import type { SessionPeer } from './peer.js';
import { SequenceState } from './rules.js';
import { SendQueue } from './send-queue.js';

/** An open connection, as its session sees it. */
export interface Channel {
  readonly type: string;
  /** It carried a message, or stayed open for a while. */
  readonly wasUseful: boolean;
  readonly isPaused: boolean;
  readonly bytesRead: number;
  /** There is something new to write. */
  schedule(): void;
  /** Reads on after the `Receiver` has refused a message. */
  resume(): void;
  tick(elapsed: number): void;
  /** Stops reading and writing, and leaves the connection open. */
  stop(): void;
  /** Tells the peer that the session is over, if that takes no waiting. */
  sendGoodbye(): void;
  destroy(): void;
  /** Acknowledges what has arrived, and ends the connection gracefully. */
  close(timeout: number): Promise<void>;
}

export interface Dialling {
  /** Dials until a session opens or `stop` is called. */
  start(): void;
  stop(): void;
  /** Skips the rest of the back-off. */
  retryNow(): void;
  noteFault(channel: Channel, error: Error): void;
}

/** The layer that takes a session's messages. A method that returns false is called again after `Channel.resume`. */
export interface Receiver {
  /** Requests, pings and streams that wait for the peer. */
  readonly pending: number;
  /** The tids of pings that wait for an answer. */
  readonly pings: ReadonlySet<number>;
  /** The peer's requests wait for their replies to be written, and it should send no more. */
  readonly isBacklogged: boolean;
  pingAnswered(tid: number): void;
  /** Whether the frame whose header has been read may be given memory. */
  admitHeader(reader: FrameReader): boolean;
  /** Whether the whole frame can be delivered now. */
  admit(reader: FrameReader): boolean;
  /** True if the frame was a message, or completed one. */
  deliver(reader: FrameReader): boolean;
  /** The frame that was being read will not be delivered. */
  discard(): void;
  /** Rejects the requests that are among the dropped messages. */
  drop(error: Error, shouldDrop: (message: Outgoing) => boolean): void;
  /** The queue has become shorter. */
  written(): void;
  /** The peer has closed its end of the session. */
  peerClosed(): void;
  tick(elapsed: number): void;
}

/** A session's state from one connection to the next. It does no I/O, and emits its events in the middle of a change. */
export class SessionMachine extends Emitter<SessionEvents & { failure: [error: Error] }> {
  readonly policy: Policy;
  readonly peer: SessionPeer;
  readonly sequence = new SequenceState();
  readonly queue: SendQueue;
  readonly counts = newCounts();
  /** These two need the machine, so its maker sets them. */
  dialer!: Dialling;
  receiver!: Receiver;
  channel: Channel | undefined;
  state: SessionState = 'connecting';
  lossy: boolean;
  /** Whether this end began the session. */
  isOurs = false;
  /** `connect` has given it out, so it is kept for as long as the peer may be away. */
  isWanted = false;
  /** Why it is not open, or why it closed. */
  lastError: Error | undefined;
  readonly #settings: Settings;
  readonly #types: string[];
  #lastType: string | undefined;
  /** Milliseconds since it was last open. */
  #awayTime = 0;

  /** `types` are our backends, by preference. */
  constructor(settings: Settings, types: string[], policy: Policy, peer: SessionPeer) {
    super();
    this.#settings = settings;
    this.#types = types;
    this.policy = policy;
    this.lossy = policy.lossy;
    this.peer = peer;
    this.queue = new SendQueue(settings.ms_send_queue_bytes);
  }

  get canDial(): boolean {
    return !this.policy.server && canBeDialled(this.peer.addresses);
  }

  get isDialling(): boolean {
    return this.canDial && (this.state === 'connecting' || this.state === 'reconnecting');
  }

  get maxMessageSize(): number {
    return Math.min(this.#settings.ms_max_message_size, this.peer.maxMessageSize);
  }

  /** How many callers wait for something from the peer. */
  get waits(): number {
    return this.receiver.pending + this.queue.blocked + (this.queue.isFlushing ? 1 : 0);
  }

  /** Whether it has work for a connection, or must have one because the peer cannot dial. */
  get needsConnection(): boolean {
    return this.#isBusy || (this.canDial && !(this.policy.standby && this.peer.canReachUs));
  }

  get #isBusy(): boolean {
    return !this.queue.isEmpty || this.receiver.pending > 0;
  }

  /** There is something new to write. */
  wake(): void {
    if (this.channel) this.channel.schedule();
    else if (this.state === 'standby' && this.canDial && this.#isBusy) this.#redial('send');
  }

  /** Takes a connection whose idents have been exchanged, in place of any other. */
  open(channel: Channel, cause: 'dialled' | 'accepted'): void {
    this.dialer.stop();
    this.#detach()?.destroy();
    this.#countOpening(channel.type);
    this.#awayTime = 0;
    this.queue.isExtended = this.peer.extensions !== undefined;
    this.queue.rewind();
    this.#dropOversized();
    this.channel = channel;
    this.lastError = undefined;
    this.#enter('open', cause);
    channel.schedule();
  }

  /** The open connection has failed. */
  fault(error: Error): void {
    const channel = this.#detach();
    if (!channel) return;
    channel.destroy();
    this.dialer.stop();
    this.dialer.noteFault(channel, error);
    this.#noteFailure(error);
    if (this.lossy) this.end('fault', error);
    else if (this.canDial && this.needsConnection) this.#redial('fault', error);
    else this.#enter('standby', 'fault', error);
  }

  dialFailed(error: Error): void {
    this.#noteFailure(error);
    if (errorCode(error) === 'ERR_VERBLINE_CLOSED') this.end('fault', error);
    else if (!this.isWanted && this.#isOverdue) this.#giveUp(error);
    else this.#enter(this.state, 'fault', error);
  }

  /** Stops using the connection, and gives it to the dialer, which has a better one. */
  beginFailback(): Channel {
    const channel = this.#detach() as Channel;
    this.#enter('reconnecting', 'failback');
    return channel;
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
    const shouldDrop = ({ seq, isReply, kind }: Outgoing): boolean =>
      this.policy.resetCheck || seq > 0 || isReply || kind !== Kind.message;
    this.#drop(error, shouldDrop, this.queue.dropWritten(error));
  }

  /** Closes the session. A graceful end leaves the connection open, for the caller to close. */
  end(cause: StateCause, reason?: Error, isGraceful = false): void {
    if (this.state === 'closed') return;
    const why = reason ?? this.lastError;
    const error = sessionClosed(this.peer.label, `closed${why ? `: ${why.message}` : ''}`, why);
    this.dialer.stop();
    const channel = this.#detach();
    if (cause === 'close') channel?.sendGoodbye();
    if (!isGraceful) channel?.destroy();
    this.lastError = error;
    this.#drop(error, () => true, this.queue.dropWritten(error));
    this.#enter('closed', cause, reason);
    this.emit('close');
  }

  tick(elapsed: number): void {
    this.channel?.tick(elapsed);
    this.receiver.tick(elapsed);
    if (this.channel || this.#isOverdue) return;
    this.#awayTime += elapsed;
    if (!this.#isOverdue) return;
    if (!this.canDial) this.#giveUp();
    else if (this.isWanted) return;
    // A peer that is only idle keeps its session. If this dial fails, it has left.
    else if (this.state === 'standby') this.#redial('send');
    else if (this.isDialling) this.dialer.retryNow();
  }

  get #isOverdue(): boolean {
    const limit = this.#settings.ms_connection_idle_timeout * 1000;
    return limit > 0 && this.#awayTime >= limit;
  }

  #giveUp(cause?: Error): void {
    const message = `The peer did not come back within ${this.#settings.ms_connection_idle_timeout * 1000} ms`;
    this.end(
      'fault',
      timeoutError(message, 'Raise ms_connection_idle_timeout to keep such sessions for longer.', cause),
    );
  }

  #redial(cause: StateCause, error?: Error): void {
    this.#enter('reconnecting', cause, error);
    this.dialer.start();
  }

  #detach(): Channel | undefined {
    const { channel } = this;
    this.channel = undefined;
    channel?.stop();
    this.receiver.discard();
    return channel;
  }

  #enter(state: SessionState, cause: StateCause, error?: Error): void {
    const previous = this.state;
    this.state = state;
    this.emit('state', { state, previous, cause, error, type: this.channel?.type });
  }

  #noteFailure(error: Error): void {
    this.lastError = error;
    this.counts.faults++;
    this.emit('failure', error);
  }

  #countOpening(type: string): void {
    const last = this.#lastType;
    this.#lastType = type;
    if (last === undefined) return;
    const move = this.#types.indexOf(type) - this.#types.indexOf(last);
    this.counts.reconnects++;
    if (move !== 0) this.counts[move > 0 ? 'failovers' : 'failbacks']++;
  }

  /** Messages queued before the peer's limit was known would break every connection that carried them. */
  #dropOversized(): void {
    const limit = this.maxMessageSize;
    if (limit === this.#settings.ms_max_message_size) return;
    this.#drop(tooLargeError(undefined, limit), ({ seq, size }) => seq === 0 && size > limit, []);
  }

  #drop(error: Error, shouldDrop: (message: Outgoing) => boolean, written: DroppedMessage[]): void {
    this.receiver.drop(error, shouldDrop);
    const messages = written.concat(this.queue.dropUnwritten(error, shouldDrop));
    this.counts.dropped += messages.length;
    if (messages.length > 0) this.emit('dropped', { messages, error });
  }
}
