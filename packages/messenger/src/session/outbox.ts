import { Queue } from '@verbline/core/util/queue';
import type { Drop } from '../api.js';
import { CHUNK_SIZE, INITIAL_CREDIT, Kind, MAX_PARTIAL_MESSAGES } from '../dialect.js';
import { Lane } from './lane.js';
import { byRank, type Deferred, type FlushGroup, type Outgoing } from './outgoing.js';
import { SendCredit } from './send-credit.js';

const MIN_WITHDRAWN_TO_SWEEP = 1024;

/** A session's messages from `send` to acknowledgement: priorities, room, credit, chunks, seqs and replay. */
export class Outbox {
  /** Blocked messages have their place in a lane already, so waiting changes no order. */
  readonly replies = new Lane();
  readonly #calls = new Lane();
  readonly #frames = new Lane();
  /** Whether the peer has chunks, credit, cancellation and streams. */
  isExtended = false;
  isClosed = false;
  credit = new SendCredit(INITIAL_CREDIT.session);
  /** Of messages that were given room, and are not yet written. */
  queuedBytes = 0;
  /** The part of that which is replies. */
  replyBytes = 0;
  unacknowledgedBytes = 0;
  /** Messages whose senders wait for room. */
  blocked = 0;
  /** Messages that are neither acknowledged nor dropped. */
  unsettled = 0;
  /** Rises while the peer takes what a flush waits for. */
  progress = 0;
  lastSeq = 0;
  #added = 0;
  #unwritten = 0;
  #withdrawn = 0;
  /** Calls of which some chunks have been written, by rising priority. */
  #begun: Outgoing[] = [];
  readonly #blocked = new Queue<Outgoing>();
  readonly #written = new Queue<Outgoing>();
  /** How many of `#written` the present connection has had. */
  #replayed = 0;
  #group: FlushGroup = { unsettled: 0 };
  readonly #flushes = new Queue<FlushGroup>();

  constructor(
    readonly limit: number,
    /** The lower of the two ends' limits. */
    public maxMessageSize: number,
    /** There is something new to write. */
    readonly wake: () => void,
  ) {}

  get hasUnwritten(): boolean {
    return this.#unwritten > 0 || this.#replayed < this.#written.length;
  }

  get isFlushing(): boolean {
    return this.#flushes.length > 0;
  }

  /** If the message is blocked, its `sender` learns when it has room. Replies and streams have bounds of their own. */
  add(message: Outgoing): void {
    if (this.isClosed) return;
    const { role } = message;
    const lane = role === 'reply' ? this.replies : role === 'frame' ? this.#frames : this.#calls;
    message.order = ++this.#added;
    lane.push(message);
    this.#unwritten++;
    // Credit is of no use to a peer that has left, so nothing waits or dials for it.
    if (role !== 'frame' || message.kind !== Kind.credit) {
      message.group = this.#group;
      this.#group.unsettled++;
      this.unsettled++;
    }
    if (lane !== this.#calls || (this.blocked === 0 && this.#hasRoom(message))) {
      this.#admit(message);
    } else {
      message.stage = 'blocked';
      this.#blocked.push(message);
      this.blocked++;
    }
    this.wake();
  }

  /** The next frame to write: one that only an earlier connection has had, or else a new one, which gets its seq. */
  next(minPriority: number): Outgoing | undefined {
    if (this.#replayed < this.#written.length) {
      const frame = this.#written.at(this.#replayed++);
      if (frame.whole?.kind === Kind.cancel) frame.erase(true);
      return frame;
    }
    const message = this.#unwritten > 0 ? this.#choose() : undefined;
    if (message === undefined || message.priority < minPriority) return undefined;
    if (message.stage === 'blocked') this.#admit(message);
    const needsCredit = this.isExtended && (message.role === 'send' || message.role === 'request');
    let frame = message;
    if (message.size > CHUNK_SIZE && this.isExtended) {
      if (message.seq === 0 && needsCredit) this.#begun.push(message);
      frame = message.nextChunk();
      this.#count(message, -frame.size);
    }
    frame.seq = ++this.lastSeq;
    message.seq ||= frame.seq;
    this.#written.push(frame);
    this.#replayed++;
    this.unacknowledgedBytes += frame.cost;
    if (frame === message || message.chunkedBytes === message.size) {
      this.#leave(message);
      message.observer?.written(message);
    }
    if (this.#blocked.length > 0) this.#unblock();
    if (needsCredit) this.credit.spend(frame, this.queuedBytes - this.replyBytes);
    return frame;
  }

  /** True if any frame was waiting for it. */
  acknowledge(seq: number): boolean {
    const before = this.#written.length;
    while (this.#written.length > 0 && this.#written.at(0).seq <= seq) this.#shiftWritten(true, this.#settle);
    if (this.#flushes.length > 0) this.#finishFlushes();
    return this.#written.length < before;
  }

  /** A new connection begins with all that is unacknowledged. */
  rewind(): void {
    this.#replayed = 0;
  }

  /** Writes no more of a message that nobody waits for. A request's buffers are never read again. */
  withdraw(message: Outgoing): void {
    if (message.stage === 'gone') return;
    if (message.stage !== 'written') {
      this.#leave(message);
      if (message.chunks === 0) this.#settle(message);
      if (++this.#withdrawn >= Math.max(MIN_WITHDRAWN_TO_SWEEP, this.#unwritten)) this.#sweep();
      this.#unblock();
      this.#finishFlushes();
    }
    if (message.isRequest && message.seq > 0) message.erase(this.isExtended);
  }

  /** `waiter` learns when all that has been added so far is acknowledged or dropped. */
  flush(waiter: Deferred): void {
    this.#group.waiter = waiter;
    this.#flushes.push(this.#group);
    this.#group = { unsettled: 0 };
    this.#finishFlushes();
    this.wake();
  }

  /**
   * Drops the unwritten messages that `shouldDrop` names, and with `restarts` all that are unacknowledged, after which
   * seqs and credit start again. Gives what a program has yet to be told of: plain messages, or only a stream's data.
   */
  drop(error: Error, shouldDrop: (message: Outgoing) => boolean, restarts: boolean): Drop | undefined {
    const dropped: Outgoing[] = [];
    while (restarts && this.#written.length > 0) this.#shiftWritten(false, (message) => dropped.push(message));
    if (restarts) this.lastSeq = 0;
    if (restarts) this.credit = new SendCredit(INITIAL_CREDIT.session);
    for (const message of this.#sweep().filter(shouldDrop).sort(byRank)) {
      this.#leave(message);
      message.sender?.reject(error);
      if (message.sender) this.#settle(message);
      else dropped.push(message);
    }
    const lost = dropped.filter(({ role, observer, size }) => role === 'send' || (size > 0 && observer?.isComplete));
    const messages = lost.filter(({ role }) => role === 'send').map((message) => message.describe());
    for (const { group } of lost) (group as FlushGroup).error = error;
    for (const message of dropped) this.#settle(message);
    this.#finishFlushes();
    this.#sweep();
    this.#unblock();
    return lost.length > 0 ? { messages, error } : undefined;
  }

  /** Replies and streams pass a call that lacks credit only if the peer holds it back, so that order is kept otherwise. */
  #choose(): Outgoing | undefined {
    const other = this.#frames.first(this.replies.first());
    const first = this.#calls.first(other);
    if (first === other || first === undefined || !this.isExtended) return first;
    if (this.credit.bytes <= 0) return this.credit.isHeldBack ? other : undefined;
    const isOneTooMany = first.size > CHUNK_SIZE && first.seq === 0 && this.#begun.length >= MAX_PARTIAL_MESSAGES;
    return isOneTooMany ? this.#begun.at(-1) : first;
  }

  /** Takes the oldest frame, and passes its message on if that was the last of it. */
  #shiftWritten(isAcknowledged: boolean, onLast: (message: Outgoing) => void): void {
    const frame = this.#written.shift();
    const { whole } = frame;
    const { group } = whole ?? frame;
    frame.isAcknowledged = isAcknowledged;
    if (this.#replayed > 0) this.#replayed--;
    // A stream that has been ended is on its way out too, though its frames come after the flush.
    if ((group !== undefined && group !== this.#group) || frame.observer?.isComplete) this.progress++;
    this.unacknowledgedBytes -= frame.cost;
    if (whole === undefined || (--whole.chunks === 0 && whole.stage === 'written')) onLast.call(this, whole ?? frame);
  }

  #hasRoom(message: Outgoing): boolean {
    return this.queuedBytes === 0 || this.queuedBytes + message.cost <= this.limit;
  }

  #count(message: Outgoing, bytes: number): void {
    this.queuedBytes += bytes;
    if (message.role === 'reply') this.replyBytes += bytes;
  }

  /** A request is copied only as it is written, since its caller waits for longer than that. */
  #admit(message: Outgoing): void {
    if (message.mustCopy && message.role !== 'request') message.copy();
    this.#count(message, message.cost);
    if (message.stage !== 'blocked') return;
    this.blocked--;
    message.stage = 'queued';
    message.sender?.resolve();
    message.sender = undefined;
  }

  #leave(message: Outgoing): void {
    this.#unwritten--;
    if (message.chunkedBytes > 0) this.#begun = this.#begun.filter((other) => other !== message);
    if (message.stage === 'blocked') this.blocked--;
    else this.#count(message, message.chunkedBytes - message.cost);
    message.stage = 'written';
  }

  #unblock(): void {
    for (const blocked = this.#blocked; blocked.length > 0; blocked.shift()) {
      const message = blocked.at(0);
      if (message.stage !== 'blocked') continue;
      if (!this.#hasRoom(message)) return;
      this.#admit(message);
    }
  }

  #sweep(): Outgoing[] {
    this.#withdrawn = 0;
    for (let left = this.#blocked.length; left > 0; left--) {
      const message = this.#blocked.shift();
      if (message.stage === 'blocked') this.#blocked.push(message);
    }
    return [this.#calls, this.replies, this.#frames].flatMap((lane) => lane.sweep());
  }

  #settle(message: Outgoing): void {
    message.release();
    if (message.group === undefined) return;
    message.group.unsettled--;
    this.unsettled--;
  }

  #finishFlushes(): void {
    const flushes = this.#flushes;
    while (flushes.length > 0 && flushes.at(0).unsettled === 0) {
      const { error, waiter } = flushes.shift();
      // A later flush that is already waiting covers these messages too.
      if (flushes.length > 0) flushes.at(0).error ??= error;
      if (error) waiter?.reject(error);
      else waiter?.resolve();
    }
  }
}
