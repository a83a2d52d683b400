import { VerblineError } from '@verbline/core';
import { abortError, onAbort } from '@verbline/core/internal';
import type { Message } from '../api.js';
import { decodeFailure, FAILURE_TYPE, Kind, REPLY_TYPE } from '../dialect.js';
import { hex, timeoutError } from '../errors.js';
import type { SessionMachine } from '../session/machine.js';
import { Outgoing } from '../session/outgoing.js';
import { type Deadline, Deadlines } from './deadlines.js';
import { TidTable } from './tid-table.js';

export interface Pending {
  tid: number;
  /** Undefined for a ping. */
  message: Outgoing | undefined;
  into: Buffer | undefined;
  deadline: Deadline;
  resolve(reply: Message): void;
  reject(error: Error): void;
  forgetSignal: (() => void) | undefined;
}

/** The requests and pings that wait for an answer. */
export class Requests {
  readonly pings = new Set<() => void>();
  readonly #pending = new TidTable<Pending>();
  readonly #session: SessionMachine;
  readonly #cephReplyTypes: readonly number[] | undefined;
  readonly #deadlines = new Deadlines((deadline) => this.#expire(deadline));

  constructor(session: SessionMachine, cephReplyTypes: readonly number[] | undefined) {
    this.#session = session;
    this.#cephReplyTypes = cephReplyTypes;
  }

  get size(): number {
    return this.#pending.size;
  }

  send(message: Outgoing, timeout: number, signal?: AbortSignal, into?: Buffer): Promise<Message> {
    message.tid = this.#pending.nextTid();
    message.isRequest = this.#cephReplyTypes === undefined;
    const reply = this.#await(message.tid, message, timeout, signal, into);
    this.#session.outbox.add(message);
    return reply;
  }

  async ping(timeout: number, signal?: AbortSignal): Promise<void> {
    const tid = this.#pending.nextTid();
    const answer = (): void => void (this.pings.delete(answer) && this.#take(tid)?.resolve(undefined as never));
    const answered = this.#await(tid, undefined, timeout, signal);
    this.pings.add(answer);
    this.#session.outbox.wake();
    await answered.finally(() => this.pings.delete(answer));
  }

  isReply(type: number): boolean {
    return this.#cephReplyTypes?.includes(type) ?? type >= REPLY_TYPE;
  }

  has(tid: number): boolean {
    return this.#pending.get(tid) !== undefined;
  }

  hasInto(tid: number): boolean {
    return this.#pending.get(tid)?.into !== undefined;
  }

  /** The part of the caller's buffer that a reply with so much data fills. The request fails if it does not fit. */
  into(tid: number, length: number): Buffer | undefined {
    const pending = this.#pending.get(tid);
    const into = pending?.into;
    if (!pending || !into) return undefined;
    if (length <= into.length && into.length > 0) return into.subarray(0, length);
    if (length === 0) return undefined;
    const message = `The reply has ${length} bytes of data, and \`into\` has room for ${into.length}`;
    const hint = 'Pass a larger buffer as `into`, or leave it out. The handler has run.';
    this.#abandon(pending, new VerblineError('ERR_VERBLINE_MESSAGE_TOO_LARGE', message, { hint }));
    return undefined;
  }

  answer(reply: Message): void {
    const { type, data } = reply;
    // A monitor's answer to a ping has no tid.
    const tid = reply.tid || (this.#oldestFirst(({ message }) => message?.type === type)[0]?.tid ?? 0);
    const into = type === FAILURE_TYPE ? undefined : this.into(tid, data.length);
    if (into && (into.buffer !== data.buffer || into.byteOffset !== data.byteOffset)) into.set(data);
    const pending = this.#take(tid);
    if (!pending) return;
    reply.type = pending.message?.type ?? type;
    reply.data = into ?? data;
    // Its buffers are the caller's again, even if the peer has answered before it had all.
    if (pending.message) this.#session.outbox.withdraw(pending.message);
    if (type === FAILURE_TYPE) pending.reject(decodeFailure(reply.front));
    else pending.resolve(reply);
  }

  fail(error: Error, shouldDrop: (pending: Pending) => boolean): void {
    for (const { tid } of this.#oldestFirst(shouldDrop)) this.#take(tid)?.reject(error);
    this.trim();
  }

  /** Gives up the timer and the room that past requests took. */
  trim(): void {
    this.#deadlines.trim();
    this.#pending.trim();
  }

  #await(
    tid: number,
    message: Outgoing | undefined,
    timeout: number,
    signal?: AbortSignal,
    into?: Buffer,
  ): Promise<Message> {
    const deadline = this.#deadlines.add(tid, timeout);
    return new Promise((resolve, reject) => {
      const pending: Pending = { tid, message, into, deadline, resolve, reject, forgetSignal: undefined };
      this.#pending.add(pending);
      if (signal) pending.forgetSignal = onAbort(signal, () => this.#abandon(pending, abortError(signal)));
    });
  }

  /** Undefined for an answer that comes after its deadline. */
  #take(tid: number): Pending | undefined {
    const pending = this.#pending.take(tid);
    if (!pending) return undefined;
    this.#deadlines.remove(pending.deadline);
    pending.forgetSignal?.();
    return pending;
  }

  #oldestFirst(isWanted: (pending: Pending) => boolean): Pending[] {
    const wanted = this.#pending.values().filter(isWanted);
    return wanted.sort((a, b) => a.tid - b.tid);
  }

  #abandon(pending: Pending, error: Error): void {
    this.#take(pending.tid);
    pending.reject(error);
    const { message, tid } = pending;
    const { outbox } = this.#session;
    if (!message) return;
    outbox.withdraw(message);
    if (message.seq > 0 && outbox.isExtended) outbox.add(Outgoing.about(tid, Kind.cancel));
  }

  #timeoutError({ message, deadline: { timeout } }: Pending): Error {
    const { state, peer, lastError: cause } = this.#session;
    const what = message ? `reply to message type ${hex(message.type)}` : 'answer to a ping';
    const why = state === 'open' ? '' : `; the session is ${state}${cause ? ` (${cause.message})` : ''}`;
    const hint =
      (cause as VerblineError)?.hint ?? 'The peer may still act on it. Look at its load, or raise `timeout`.';
    return timeoutError(`No ${what} came from ${peer.label} within ${timeout} ms${why}`, hint, cause);
  }

  #expire(deadline: Deadline): void {
    for (let tid = deadline.firstTid; tid <= deadline.lastTid; tid++) {
      const pending = this.#pending.get(tid);
      if (pending) this.#abandon(pending, this.#timeoutError(pending));
    }
  }
}
