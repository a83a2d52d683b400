import { onAbort } from '@verbline/core/util/deadline';
import { abortError, ignore, VerblineError } from '@verbline/core/util/errors';
import { setImmediate, setTimeout as setRealTimeout } from '@verbline/core/util/timers';
import type { Message } from '../api.js';
import { decodeFailure, FAILURE_TYPE, Kind, REPLY_TYPE } from '../dialect.js';
import { hex, timeoutError } from '../errors.js';
import type { SessionMachine } from '../session/machine.js';
import { Outgoing } from '../session/outgoing.js';
import { TidTable } from './tid-table.js';

/** Milliseconds by which a timer may be early for the last request that shares it. */
const SLACK = 3;

/**
 * The requests of one millisecond that have the same timeout share a timer, since one each would cost as much as the
 * rest of a small request.
 */
interface Deadline {
  readonly timeout: number;
  readonly startedAt: number;
  firstTid: number;
  lastTid: number;
  waiting: number;
  cancel(): void;
}

interface Pending {
  tid: number;
  /** Undefined for a ping. */
  readonly message: Outgoing | undefined;
  readonly into: Buffer | undefined;
  readonly deadline: Deadline;
  resolve(reply: Message): void;
  reject(error: Error): void;
  forget: (() => void) | undefined;
}

type Peering = Pick<SessionMachine, 'outbox' | 'state' | 'peer' | 'lastError'>;

/** The requests and pings that wait for an answer. */
export class Requests {
  readonly pending = new TidTable<Pending>();
  readonly pings = new Set<() => void>();
  readonly #session: Peering;
  readonly #cephReplyTypes: readonly number[] | undefined;
  /** The one that new requests may join. Its timer runs on while it is empty, until `trim`. */
  #latest: Deadline | undefined;

  constructor(session: Peering, cephReplyTypes: readonly number[] | undefined) {
    this.#session = session;
    this.#cephReplyTypes = cephReplyTypes;
  }

  /** Sends a request, or with no message a ping. */
  send(message: Outgoing | undefined, timeout: number, signal?: AbortSignal, into?: Buffer): Promise<Message> {
    const deadline = this.#deadlineFor(timeout);
    return new Promise((resolve, reject) => {
      const pending: Pending = { tid: 0, message, into, deadline, resolve, reject, forget: undefined };
      this.pending.add(pending);
      deadline.firstTid ||= pending.tid;
      deadline.lastTid = pending.tid;
      deadline.waiting++;
      if (signal) pending.forget = onAbort(signal, () => this.#abandon(pending, abortError(signal)));
      if (!message) return this.#ping(pending);
      message.tid = pending.tid;
      message.isRequest = this.#cephReplyTypes === undefined;
      this.#session.outbox.add(message);
    });
  }

  isReply(type: number): boolean {
    return this.#cephReplyTypes?.includes(type) ?? type >= REPLY_TYPE;
  }

  /** The part of the caller's buffer that a reply with so much data fills. The request fails if it does not fit. */
  into(tid: number, length: number): Buffer | undefined {
    const pending = this.pending.get(tid);
    if (!pending?.into) return undefined;
    const { into } = pending;
    if (length <= into.length) return into.length > 0 ? into.subarray(0, length) : undefined;
    const message = `The reply has ${length} bytes of data, and \`into\` has room for ${into.length}`;
    const hint = 'Pass a larger buffer as `into`, or leave it out. The handler has run.';
    return void this.#abandon(pending, new VerblineError('ERR_VERBLINE_MESSAGE_TOO_LARGE', message, { hint }));
  }

  answer(reply: Message): void {
    const { type, data } = reply;
    // A monitor's answer to a ping has no tid.
    const tid = reply.tid || (this.pending.oldestFirst().find(({ message }) => message?.type === type)?.tid ?? 0);
    const into = type === FAILURE_TYPE ? undefined : this.into(tid, data.length);
    if (into && (into.buffer !== data.buffer || into.byteOffset !== data.byteOffset)) into.set(data);
    const pending = this.pending.get(tid);
    if (!pending) return;
    reply.type = pending.message?.type ?? type;
    reply.data = into ?? data;
    this.#remove(pending);
    if (type === FAILURE_TYPE) pending.reject(decodeFailure(reply.front));
    else pending.resolve(reply);
  }

  /** Rejects those whose messages are dropped, or without `shouldDrop` all. */
  fail(error: Error, shouldDrop?: (message: Outgoing) => boolean): void {
    for (const pending of this.pending.oldestFirst()) {
      if (shouldDrop && !(pending.message && shouldDrop(pending.message))) continue;
      this.#remove(pending);
      pending.reject(error);
    }
    this.trim();
  }

  /** Gives up the room that past requests took, and a timer that none needs, which would keep the process alive. */
  trim(): void {
    if (this.#latest?.waiting === 0) this.#latest.cancel();
    this.#latest = undefined;
    this.pending.trim();
  }

  #ping(pending: Pending): void {
    const { forget = ignore } = pending;
    const answer = (): void => {
      if (this.pings.has(answer)) this.#remove(pending);
      pending.resolve(undefined as never);
    };
    pending.forget = () => this.pings.delete(answer) && forget();
    this.pings.add(answer);
    this.#session.outbox.wake();
  }

  /** Its buffers are the caller's again, even if the peer has answered before it had all. */
  #remove(pending: Pending): void {
    const { deadline, message } = pending;
    this.pending.remove(pending);
    pending.forget?.();
    if (--deadline.waiting === 0 && deadline !== this.#latest) deadline.cancel();
    if (message && message.stage !== 'gone') this.#session.outbox.withdraw(message);
  }

  #abandon(pending: Pending, error: Error): void {
    const { outbox } = this.#session;
    this.#remove(pending);
    pending.reject(error);
    if (pending.message?.seq && outbox.isExtended) outbox.add(Outgoing.about(pending.tid, Kind.cancel));
  }

  /** It uses the global `setTimeout`, so that a unit test which mocks that controls it. */
  #deadlineFor(timeout: number): Deadline {
    const startedAt = Date.now();
    const latest = this.#latest;
    if (latest?.startedAt === startedAt && latest.timeout === timeout) return latest;
    if (latest?.waiting === 0) latest.cancel();
    const due = performance.now() + timeout + 1;
    // By way of an immediate, so that replies which are already here are read first.
    const expire = (): unknown => setImmediate(() => this.#expire(deadline));
    const timer = setTimeout(() => {
      if (this.#latest === deadline) this.#latest = undefined;
      const early = due - performance.now();
      if (early > 0 && early < SLACK) setRealTimeout(expire, SLACK);
      else expire();
    }, timeout);
    // Mocks may be switched on or off before the timer is cleared.
    const cancel = clearTimeout.bind(undefined, timer);
    const deadline: Deadline = { timeout, startedAt, firstTid: 0, lastTid: 0, waiting: 0, cancel };
    this.#latest = deadline;
    return deadline;
  }

  #expire({ firstTid, lastTid, timeout }: Deadline): void {
    const { state, peer, lastError: cause } = this.#session;
    const why = state === 'open' ? '' : `; the session is ${state}${cause ? ` (${cause.message})` : ''}`;
    const { hint = 'The peer may still act on it. Look at its load, or raise `timeout`.' } = (cause ??
      {}) as VerblineError;
    for (let tid = firstTid; tid <= lastTid; tid++) {
      const pending = this.pending.get(tid);
      if (!pending) continue;
      const what = pending.message ? `reply to message type ${hex(pending.message.type)}` : 'answer to a ping';
      const message = `No ${what} came from ${peer.label} within ${timeout} ms${why}`;
      this.#abandon(pending, timeoutError(message, hint, cause));
    }
  }
}
