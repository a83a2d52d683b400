import { VerblineError } from '@verbline/core';
import { errorCode } from '@verbline/core/internal';
import { canBeDialled, formatAddresses } from '../address.js';
import type { DroppedMessage, Message, SessionState, StateCause } from '../api.js';
import { hex, timeoutError, tooLargeError } from '../errors.js';
import { decodeFailure } from '../failure.js';
import { type Host, newCounts } from '../host.js';
import type { Link } from '../link.js';
import { delayedTypes } from '../options.js';
import { InjectedDelay } from './delay.js';
import { Dialer } from './dialer.js';
import { SessionFace } from './face.js';
import { Outbox } from './outbox.js';
import { type Outgoing, REPLY_TYPE } from './outgoing.js';
import { type PeerOptions, SessionPeer } from './peer.js';
import type { Policy } from './policy.js';
import { type Pending, Requests } from './requests.js';
import { afterFault, Ledger } from './rules.js';
import { Traffic } from './traffic.js';

/** Failures that dialling again will not mend until someone acts, so the operator is told. */
const NEEDS_ATTENTION = /^ERR_VERBLINE_(AUTH|TLS|FEATURES|PROTOCOL|MSGR_V1|TYPE_MISMATCH|MESSAGE_TOO_LARGE)$/;

/** A session's life: its queues, and the way from one connection to the next. Users see its `face`. */
export class SessionCore {
  readonly face: SessionFace;
  readonly policy: Policy;
  readonly peer: SessionPeer;
  readonly ledger = new Ledger();
  readonly outbox: Outbox;
  readonly requests: Requests;
  /** The tids of pings that wait for an answer. */
  readonly pings = new Set<number>();
  readonly counts = newCounts();
  readonly dialer: Dialer;
  state: SessionState = 'connecting';
  lossy: boolean;
  /** Whether this end began the session. */
  isOurs = false;
  traffic: Traffic | undefined;
  /** Why it is not open, or why it closed. */
  lastError: Error | undefined;
  readonly #host: Host;
  /** Counts the runs of the peer, from 1. */
  #epoch = 1;
  #lastType: string | undefined;
  #standbyTime = 0;
  #delay: InjectedDelay | undefined;

  constructor(host: Host, policy: Policy, peer: PeerOptions) {
    this.#host = host;
    this.policy = policy;
    this.lossy = policy.lossy;
    this.peer = new SessionPeer(this, host, peer);
    this.outbox = new Outbox(host.settings.ms_send_queue_bytes);
    this.requests = new Requests({
      abandoned: ({ tid, message }) => (message ? this.outbox.withdraw(message) : this.pings.delete(tid)),
      timeoutError: (pending) => this.#requestTimeout(pending),
    });
    this.dialer = new Dialer(this, host);
    this.face = new SessionFace(this, host, formatAddresses(peer.addresses));
    host.directory.add(this);
  }

  get canDial(): boolean {
    return !this.policy.server && canBeDialled(this.peer.addresses);
  }

  get isDialling(): boolean {
    return this.canDial && (this.state === 'connecting' || this.state === 'reconnecting');
  }

  get maxMessageSize(): number {
    return Math.min(this.#host.settings.ms_max_message_size, this.peer.maxMessageSize);
  }

  /** How many callers wait for something from the peer. */
  get waits(): number {
    return this.requests.size + this.outbox.blocked + (this.outbox.isFlushing ? 1 : 0);
  }

  /** Whether it would dial if it had no connection. */
  get needsConnection(): boolean {
    return this.#isBusy || this.#afterFault() === 'dial';
  }

  get #isBusy(): boolean {
    return !this.outbox.isEmpty || this.requests.size > 0;
  }

  /** There is something new to write. */
  wake(): void {
    if (this.traffic) this.traffic.schedule();
    else if (this.state === 'standby' && this.canDial && this.#isBusy) this.#redial('send');
  }

  reply(reply: Outgoing, epoch: number): void {
    if (epoch !== this.#epoch || this.state === 'closed') return;
    this.outbox.add(reply);
    this.wake();
  }

  deliver(message: Message, cost: number, isRequest: boolean): void {
    const epoch = isRequest ? this.#epoch : 0;
    this.#host.announcer.flush();
    if (this.#delay) this.#delay.add(cost, () => this.#route(message, cost, epoch));
    else this.#route(message, cost, epoch);
  }

  pingAnswered(tid: number): void {
    if (this.pings.delete(tid)) this.requests.take(tid)?.resolve(undefined as never);
  }

  /** Takes a link whose idents have been exchanged, in place of any other. */
  open(link: Link, cause: 'dialled' | 'accepted'): void {
    this.dialer.stop();
    this.#leaveLink()?.destroy();
    link.clearDeadline();
    const { type } = link.connection;
    this.#countOpening(type);
    this.outbox.rewind();
    this.#dropOversized();
    const { settings, throttle } = this.#host;
    if (delayedTypes(settings).includes(this.peer.lastType ?? ''))
      this.#delay ??= new InjectedDelay(settings, throttle);
    const traffic = new Traffic(link, this, this.#host);
    this.traffic = traffic;
    this.lastError = undefined;
    this.#enter('open', cause);
    if (cause === 'dialled' && !this.lossy) this.dialer.watchForBetter(type);
    traffic.schedule();
    link.own(traffic);
  }

  /** The open link has failed. */
  fault(error: Error): void {
    const { traffic } = this;
    if (!traffic) return;
    this.dialer.stop();
    this.#leaveLink()?.destroy();
    this.dialer.noteFault(traffic.link.connection.type, error, traffic.hasProgressed || traffic.age > 0);
    this.#noteFailure(error);
    const next = this.#afterFault();
    if (next === 'close') this.end('fault', error)?.destroy();
    else if (next === 'dial') this.#redial('fault', error);
    else this.#enter('standby', 'fault', error);
  }

  dialFailed(error: Error): void {
    this.#noteFailure(error);
    if (errorCode(error) === 'ERR_VERBLINE_CLOSED') this.end('fault', error);
    else this.#enter(this.state, 'fault', error);
  }

  /** Stops using the link, and gives it to the dialer, which has a better one. */
  leaveForBetter(): Link {
    const link = this.#leaveLink() as Link;
    this.#enter('reconnecting', 'failback');
    return link;
  }

  /** What was written cannot be replayed: the old peer may have acted on it, and the new one cannot tell. */
  peerRestarted(): void {
    const message = `${this.face.label} has restarted, or has forgotten the session`;
    const hint = 'The session goes on with the new peer. Send again what is safe to repeat.';
    const error = new VerblineError('ERR_VERBLINE_PEER_RESET', message, { hint });
    this.#epoch++;
    this.counts.resets++;
    this.ledger.rewind();
    this.ledger.clientCookie = 0n;
    this.face.announceReset(error);
    const isDoomed = (outgoing: Outgoing): boolean => this.policy.resetCheck || outgoing.seq > 0 || outgoing.isReply;
    this.#drop(error, isDoomed, this.outbox.dropWritten(error));
  }

  /** Closes the session, and gives its link, if it had one, for the caller to close. */
  end(cause: StateCause, reason?: Error): Link | undefined {
    if (this.state === 'closed') return undefined;
    const why = reason ?? this.lastError;
    const message = `The session with ${this.face.label} is closed${why ? `: ${why.message}` : ''}`;
    const hint = 'Call `connect` again for a new session.';
    const error = new VerblineError('ERR_VERBLINE_SESSION_CLOSED', message, { hint, cause: why });
    this.dialer.stop();
    const link = this.#leaveLink();
    this.lastError = error;
    this.pings.clear();
    this.#drop(error, () => true, this.outbox.dropWritten(error));
    this.#enter('closed', cause, reason);
    this.#host.directory.remove(this);
    this.#delay?.flush();
    this.requests.fail(error, () => true);
    return link;
  }

  tick(elapsed: number): void {
    this.traffic?.tick(elapsed);
    this.#standbyTime = this.state === 'standby' && !this.canDial ? this.#standbyTime + elapsed : 0;
    const limit = this.#host.settings.ms_connection_idle_timeout * 1000;
    if (limit === 0 || this.#standbyTime < limit) return;
    const hint = 'Raise ms_connection_idle_timeout to keep such sessions for longer.';
    this.end('fault', timeoutError(`The peer did not come back within ${limit} ms`, hint));
  }

  #route(message: Message, cost: number, epoch: number): void {
    if (message.type < REPLY_TYPE && !this.#host.replyTypes?.includes(message.type)) {
      this.#host.dispatcher.dispatch(this, message, cost, epoch);
      return;
    }
    const pending = this.requests.take(message.tid || this.requests.oldestOfType(message.type));
    if (message.type > REPLY_TYPE) {
      pending?.reject(decodeFailure(message));
      return;
    }
    message.type = pending?.message?.type ?? REPLY_TYPE;
    pending?.resolve(message);
  }

  #afterFault(): ReturnType<typeof afterFault> {
    const { policy, lossy, canDial } = this;
    return afterFault({ policy, lossy, canDial, canBeDialled: this.peer.canReachUs, isBusy: this.#isBusy });
  }

  #redial(cause: StateCause, error?: Error): void {
    this.#enter('reconnecting', cause, error);
    this.dialer.start();
  }

  #leaveLink(): Link | undefined {
    const { traffic } = this;
    this.traffic = undefined;
    traffic?.stop();
    return traffic?.link;
  }

  #enter(state: SessionState, cause: StateCause, error?: Error): void {
    const previous = this.state;
    this.state = state;
    this.face.announceState({ state, previous, cause, error, type: this.face.type });
  }

  #noteFailure(error: Error): void {
    this.lastError = error;
    this.counts.faults++;
    if (!NEEDS_ATTENTION.test(errorCode(error) ?? '')) return;
    const message = `${this.#host.messenger.name} cannot talk to ${this.face.label}: ${error.message}`;
    this.#host.warn({ code: 'VERBLINE_SESSION_FAILING', message, hint: (error as VerblineError).hint });
  }

  #countOpening(type: string): void {
    const last = this.#lastType;
    this.#lastType = type;
    if (last === undefined) return;
    const types = this.#host.transport.type.split(',');
    this.counts.reconnects++;
    if (types.indexOf(type) > types.indexOf(last)) this.counts.failovers++;
    if (types.indexOf(type) < types.indexOf(last)) this.counts.failbacks++;
  }

  /** Messages queued before the peer's limit was known would break every connection that carried them. */
  #dropOversized(): void {
    const limit = this.maxMessageSize;
    if (limit === this.#host.settings.ms_max_message_size) return;
    const error = tooLargeError(undefined, limit, 'the session');
    this.#drop(error, ({ seq, size }) => seq === 0 && size > limit, []);
  }

  #drop(error: Error, isDoomed: (message: Outgoing) => boolean, written: DroppedMessage[]): void {
    this.requests.fail(error, ({ message }) => message !== undefined && isDoomed(message));
    const messages = written.concat(this.outbox.dropUnwritten(error, isDoomed));
    this.counts.dropped += messages.length;
    if (messages.length > 0) this.face.announceDrop({ messages, error });
  }

  #requestTimeout({ message, timeout }: Pending): Error {
    const what = message ? `reply to message type ${hex(message.type)}` : 'answer to a ping';
    const cause = this.lastError;
    const state = this.state === 'open' ? '' : `; the session is ${this.state}${cause ? ` (${cause.message})` : ''}`;
    const hint =
      (cause as VerblineError | undefined)?.hint ??
      'The peer may still act on it. Look at its load, or raise `timeout`.';
    return timeoutError(`No ${what} came from ${this.face.label} within ${timeout} ms${state}`, hint, cause);
  }
}
