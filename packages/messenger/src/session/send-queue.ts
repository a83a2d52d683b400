import { Queue } from '@verbline/core/internal';
import type { DroppedMessage } from '../api.js';
import { CHUNK_SIZE, Kind, MAX_PARTIAL_MESSAGES } from '../dialect.js';
import { hasLeft, Levels, removeFrom } from './levels.js';
import type { Deferred, FlushGroup, Outgoing } from './outgoing.js';

const MIN_WITHDRAWN_TO_SWEEP = 1024;

/** A session's messages from `send` to acknowledgement: priorities, room in the queue, chunks, seqs and replay. */
export class SendQueue {
  /** Blocked messages have their place here already, so waiting changes no order. */
  readonly levels = new Levels();
  /** Whether the peer has chunks, cancellation and streams. */
  isExtended = false;
  /** Lets replies pass other messages of their priority. */
  repliesFirst = false;
  /** Of messages that were given room, and are not yet written. */
  queuedBytes = 0;
  /** The part of that which is replies. */
  replyBytes = 0;
  unacknowledgedBytes = 0;
  /** Messages whose senders wait for room. */
  blocked = 0;
  lastSeq = 0;
  readonly #limit: number;
  #added = 0;
  #unwritten = 0;
  /** Messages of which some chunks have been written, and not all. */
  #partial = 0;
  #withdrawn = 0;
  readonly #blocked = new Queue<Outgoing>();
  readonly #written = new Queue<Outgoing>();
  /** How many of `#written` the present connection has had. */
  #replayed = 0;
  #group: FlushGroup = { unsettled: 0 };
  readonly #flushes = new Queue<FlushGroup>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  get isEmpty(): boolean {
    return this.#unwritten === 0 && this.#written.length === 0;
  }

  get hasUnwritten(): boolean {
    return this.#unwritten > 0 || this.#replayed < this.#written.length;
  }

  get isFlushing(): boolean {
    return this.#flushes.length > 0;
  }

  /** False if the message is blocked; its `sender` then learns when it has room. Replies and streams have own bounds. */
  add(message: Outgoing): boolean {
    const level = this.levels.of(message.priority);
    (message.isReply ? level.replies : level.others).push(message);
    this.#unwritten++;
    message.order = ++this.#added;
    message.group = this.#group;
    this.#group.unsettled++;
    if (message.isReply || message.kind !== Kind.message || (this.blocked === 0 && this.#hasRoom(message))) {
      this.#count(message, message.cost);
      return true;
    }
    message.stage = 'blocked';
    this.#blocked.push(message);
    this.blocked++;
    return false;
  }

  /** The next frame that an earlier connection had, and the present one has not. */
  nextReplay(): Outgoing | undefined {
    if (this.#replayed === this.#written.length) return undefined;
    const frame = this.#written.at(this.#replayed++);
    if (frame.whole?.kind === Kind.cancel) frame.erase(true);
    return frame;
  }

  /** The next new message or chunk, with its seq. Call it only when `nextReplay` has no more. */
  next(minPriority: number): Outgoing | undefined {
    const message = this.#unwritten > 0 ? this.#head(minPriority) : undefined;
    if (message === undefined) return undefined;
    if (message.stage === 'blocked') this.#admit(message);
    let frame = message;
    if (this.#goesInChunks(message)) {
      if (message.seq === 0) this.#partial++;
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
    if (this.blocked > 0) this.#unblock();
    return frame;
  }

  /** True if any frame was waiting for it. */
  acknowledge(seq: number): boolean {
    const before = this.#written.length;
    while (this.#written.length > 0 && this.#written.at(0).seq <= seq) {
      const message = this.#shiftWritten();
      message?.observer?.acknowledged?.(message);
      if (message) this.#settle(message);
    }
    this.#finishFlushes();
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
  }

  /** Drops what is unacknowledged, and starts the seqs again. Gives the plain messages that had been written whole. */
  dropWritten(error: Error): DroppedMessage[] {
    const messages = Array.from({ length: this.#written.length }, () => this.#shiftWritten() ?? []);
    this.lastSeq = 0;
    return this.#drop(messages.flat(), error);
  }

  /** Gives the plain messages among those dropped, but for blocked ones, whose senders are rejected instead. */
  dropUnwritten(error: Error, shouldDrop: (message: Outgoing) => boolean): DroppedMessage[] {
    const queued: Outgoing[] = [];
    for (const message of this.levels.list().filter(shouldDrop)) {
      const { sender } = message;
      this.#leave(message);
      sender?.reject(error);
      if (sender) this.#settle(message);
      else queued.push(message);
    }
    const dropped = this.#drop(queued, error);
    this.#sweep();
    this.#unblock();
    return dropped;
  }

  #goesInChunks(message: Outgoing): boolean {
    return message.size > CHUNK_SIZE && this.isExtended;
  }

  #head(minPriority: number): Outgoing | undefined {
    for (const level of this.levels.all) {
      if (level.priority < minPriority) break;
      const message = level.head(this.repliesFirst);
      if (message === undefined) continue;
      if (this.#partial < MAX_PARTIAL_MESSAGES || message.seq > 0 || !this.#goesInChunks(message)) return message;
    }
    return undefined;
  }

  /** Takes the oldest frame, and gives its message if that was the last of it. */
  #shiftWritten(): Outgoing | undefined {
    const frame = this.#written.shift();
    const { whole } = frame;
    if (this.#replayed > 0) this.#replayed--;
    this.unacknowledgedBytes -= frame.cost;
    if (whole === undefined) return frame;
    return --whole.chunks === 0 && whole.stage === 'written' ? whole : undefined;
  }

  #drop(messages: Outgoing[], error: Error): DroppedMessage[] {
    const plain = messages.filter((message) => message.isPlain);
    const dropped = plain.map((message) => message.describe());
    for (const { group } of plain) (group as FlushGroup).error = error;
    for (const message of messages) this.#settle(message);
    this.#finishFlushes();
    return dropped;
  }

  #hasRoom(message: Outgoing): boolean {
    return this.queuedBytes === 0 || this.queuedBytes + message.cost <= this.#limit;
  }

  #count(message: Outgoing, bytes: number): void {
    this.queuedBytes += bytes;
    if (!message.isReply) return;
    this.replyBytes += bytes;
    this.levels.of(message.priority).replyBytes += bytes;
  }

  #leave(message: Outgoing): void {
    this.#unwritten--;
    if (message.chunkedBytes > 0) this.#partial--;
    if (message.stage === 'blocked') this.#leaveBlocked(message);
    else this.#count(message, message.chunkedBytes - message.cost);
    message.stage = 'written';
  }

  #leaveBlocked(message: Outgoing): void {
    message.sender = undefined;
    if (--this.blocked === 0) this.#blocked.clear();
  }

  #admit(message: Outgoing): void {
    message.sender?.resolve();
    this.#leaveBlocked(message);
    message.stage = 'queued';
    this.#count(message, message.cost);
  }

  #unblock(): void {
    while (this.#blocked.length > 0) {
      const message = this.#blocked.at(0);
      if (message.stage === 'blocked' && !this.#hasRoom(message)) return;
      this.#blocked.shift();
      if (message.stage === 'blocked') this.#admit(message);
    }
  }

  #sweep(): void {
    this.#withdrawn = 0;
    this.levels.sweep();
    removeFrom(this.#blocked, hasLeft);
  }

  #settle(message: Outgoing): void {
    (message.group as FlushGroup).unsettled--;
    message.release();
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
