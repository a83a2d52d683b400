import type { DroppedMessage } from '../api.js';
import { Fifo } from '../fifo.js';
import type { Deferred, FlushGroup, Outgoing } from './outgoing.js';

interface Level {
  priority: number;
  messages: Fifo<Outgoing>;
}

const MAX_IDLE_LEVELS = 8;
const MIN_WITHDRAWN_TO_SWEEP = 1024;

/** A session's messages from `send` to acknowledgement: priorities, room in the queue, seqs and replay. No I/O. */
export class SendQueue {
  /** Of messages that were given room, and are not yet written. */
  queuedBytes = 0;
  unacknowledgedBytes = 0;
  /** Messages whose senders wait for room. */
  blocked = 0;
  blockedReplyBytes = 0;
  lastSeq = 0;
  readonly #limit: number;
  /** Highest priority first. Blocked messages have their place here already, so waiting changes no order. */
  #levels: Level[] = [];
  #unwritten = 0;
  #withdrawn = 0;
  readonly #blocked = new Fifo<Outgoing>();
  readonly #written = new Fifo<Outgoing>();
  /** How many of `#written` the present connection has had. */
  #replayed = 0;
  #group: FlushGroup = { unsettled: 0 };
  readonly #flushes = new Fifo<FlushGroup>();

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

  /** False if the message is blocked; its `sender` then learns when it has room. */
  add(message: Outgoing): boolean {
    this.#level(message.priority).push(message);
    this.#unwritten++;
    message.group = this.#group;
    this.#group.unsettled++;
    if (this.blocked === 0 && this.#hasRoom(message)) {
      this.queuedBytes += message.cost;
      return true;
    }
    message.stage = 'blocked';
    this.#blocked.push(message);
    this.blocked++;
    if (message.isReply) this.blockedReplyBytes += message.cost;
    return false;
  }

  /** The next message that an earlier connection had, and the present one has not. */
  nextReplay(): Outgoing | undefined {
    return this.#replayed < this.#written.length ? this.#written.at(this.#replayed++) : undefined;
  }

  /** The next new message, with its seq. Call it only when `nextReplay` has no more. */
  next(): Outgoing | undefined {
    if (this.#unwritten === 0) return undefined;
    const message = this.#shift();
    message.sender?.resolve();
    this.#leaveQueue(message);
    message.stage = 'written';
    message.seq = ++this.lastSeq;
    this.#written.push(message);
    this.#replayed++;
    this.unacknowledgedBytes += message.cost;
    if (this.blocked > 0) this.#unblock();
    return message;
  }

  /** True if any message was waiting for it. */
  acknowledge(seq: number): boolean {
    const before = this.#written.length;
    for (let oldest = this.#written.at(0); oldest && oldest.seq <= seq; oldest = this.#written.at(0)) {
      this.#written.shift();
      if (this.#replayed > 0) this.#replayed--;
      this.unacknowledgedBytes -= oldest.cost;
      this.#settle(oldest);
    }
    this.#finishFlushes();
    return this.#written.length < before;
  }

  /** A new connection begins with all that is unacknowledged. */
  rewind(): void {
    this.#replayed = 0;
  }

  /** Takes back a message that nobody waits for any more, so that its buffers are never read again. */
  withdraw(message: Outgoing): void {
    if (message.stage === 'written') message.erase();
    if (message.stage === 'written' || message.stage === 'gone') return;
    this.#leaveQueue(message);
    this.#settle(message);
    if (++this.#withdrawn >= Math.max(MIN_WITHDRAWN_TO_SWEEP, this.#unwritten)) this.#sweep();
    this.#unblock();
    this.#finishFlushes();
  }

  /** `waiter` learns when all that has been added so far is acknowledged or dropped. */
  flush(waiter: Deferred): void {
    this.#group.waiter = waiter;
    this.#flushes.push(this.#group);
    this.#group = { unsettled: 0 };
    this.#finishFlushes();
  }

  /** Drops what is unacknowledged, and starts the seqs again. Gives the plain messages among them. */
  dropWritten(error: Error): DroppedMessage[] {
    const messages = this.#written.takeAll();
    this.lastSeq = this.#replayed = this.unacknowledgedBytes = 0;
    return this.#drop(messages, error);
  }

  /** Gives the plain messages among those dropped, but for blocked ones, whose senders are rejected instead. */
  dropUnwritten(error: Error, shouldDrop: (message: Outgoing) => boolean): DroppedMessage[] {
    this.#sweep();
    const removed = this.#levels.flatMap(({ messages }) => messages.keep((message) => !shouldDrop(message)));
    const queued: Outgoing[] = [];
    for (const message of removed) {
      const { sender } = message;
      this.#leaveQueue(message);
      sender?.reject(error);
      if (sender) this.#settle(message);
      else queued.push(message);
    }
    const dropped = this.#drop(queued, error);
    this.#unblock();
    return dropped;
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

  #level(priority: number): Fifo<Outgoing> {
    for (const level of this.#levels) if (level.priority === priority) return level.messages;
    if (this.#levels.length >= MAX_IDLE_LEVELS) this.#levels = this.#levels.filter(({ messages }) => messages.length);
    const level = { priority, messages: new Fifo<Outgoing>() };
    this.#levels.splice(this.#levels.findLastIndex((other) => other.priority > priority) + 1, 0, level);
    return level.messages;
  }

  #shift(): Outgoing {
    for (const { messages } of this.#levels) {
      for (let message = messages.shift(); message; message = messages.shift()) {
        if (message.stage !== 'gone') return message;
      }
    }
    throw new Error('The count of unwritten messages is wrong');
  }

  #leaveQueue(message: Outgoing): void {
    this.#unwritten--;
    if (message.stage === 'blocked') this.#leaveBlocked(message);
    else this.queuedBytes -= message.cost;
  }

  #leaveBlocked(message: Outgoing): void {
    message.sender = undefined;
    if (message.isReply) this.blockedReplyBytes -= message.cost;
    if (--this.blocked === 0) this.#blocked.takeAll();
  }

  #unblock(): void {
    for (let message = this.#blocked.at(0); message; message = this.#blocked.at(0)) {
      if (message.stage === 'blocked' && !this.#hasRoom(message)) return;
      this.#blocked.shift();
      if (message.stage !== 'blocked') continue;
      message.sender?.resolve();
      this.#leaveBlocked(message);
      message.stage = 'queued';
      this.queuedBytes += message.cost;
    }
  }

  #sweep(): void {
    this.#withdrawn = 0;
    for (const { messages } of this.#levels) messages.keep(({ stage }) => stage !== 'gone');
    this.#blocked.keep(({ stage }) => stage === 'blocked');
  }

  #settle(message: Outgoing): void {
    (message.group as FlushGroup).unsettled--;
    message.release();
  }

  #finishFlushes(): void {
    for (let group = this.#flushes.at(0); group?.unsettled === 0; group = this.#flushes.at(0)) {
      this.#flushes.shift();
      // A later flush that is already waiting covers these messages too.
      const later = this.#flushes.at(0);
      if (later) later.error ??= group.error;
      if (group.error) group.waiter?.reject(group.error);
      else group.waiter?.resolve();
    }
  }
}
