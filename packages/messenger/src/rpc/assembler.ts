import { CHUNK_SIZE, MAX_PARTIAL_MESSAGES, NEXT_CHUNK, REPLY_TYPE } from '../dialect.js';
import { protocolError, timeoutError, tooLargeError } from '../errors.js';
import type { SessionMachine } from '../session/machine.js';
import type { FrameReader } from '../wire/frames.js';
import { allocateSegment } from '../wire/input.js';
import { EMPTY, FIRST_CHUNK } from '../wire/layout.js';
import { BlockCache } from './block-cache.js';
import type { ReceiveBudget } from './receive-budget.js';
import type { Requests } from './requests.js';

const SEGMENTS = ['front', 'middle', 'data'] as const;
type Sizes = Record<(typeof SEGMENTS)[number], number>;

/**
 * While others wait for room, a message that gets less than `bytes` further in `yieldAfter` milliseconds gives up its
 * share of the budget. After `evictAfter` it gives up its memory too.
 */
const STALL = { bytes: 16 * 1024, yieldAfter: 1000, evictAfter: 5000 };
/** One that still moves gives up its share after this many milliseconds, and waits for another turn. */
const TURN = 1000;

/** A connection's next read cannot be called off, so it never goes into a caller's buffer. It goes into one of these. */
const staging = new BlockCache();

/** A large message that has begun to arrive. */
class PartialMessage {
  readonly tid: number;
  readonly priority: number;
  readonly isRequest: boolean;
  readonly isReply: boolean;
  readonly isChunked: boolean;
  readonly lengths: Sizes;
  readonly filled: Sizes = { front: 0, middle: 0, data: 0 };
  readonly size: number;
  received = 0;
  front = EMPTY;
  middle = EMPTY;
  data = EMPTY;
  /** Whether `data` is the caller's buffer. */
  isInto = false;
  isReserved = false;
  hasYielded = false;
  /** Its progress when it last made some, and the milliseconds since. */
  mark = 0;
  stalled = 0;
  /** Milliseconds for which it has kept others waiting. */
  turn = 0;
  /** Its part of its pool's `parked`. */
  parked = 0;

  constructor({ header, lengths }: FrameReader) {
    this.tid = header.tid;
    this.priority = header.priority;
    this.isRequest = header.isRequest;
    this.isReply = header.type >= REPLY_TYPE;
    this.isChunked = (header.flags & FIRST_CHUNK) !== 0;
    this.lengths = { ...(this.isChunked ? header.lengths : lengths) };
    this.size = this.lengths.front + this.lengths.middle + this.lengths.data;
  }

  /** Gives each segment memory of those sizes, and keeps what has arrived. */
  resize(sizes: Sizes): void {
    for (const name of SEGMENTS) {
      const old = this[name];
      if (old.length === sizes[name]) continue;
      this[name] = allocateSegment(sizes[name]);
      old.copy(this[name], 0, 0, this.filled[name]);
    }
  }
}

/** Chooses the memory into which one session's large messages are read, and puts their chunks together there. */
export class Assembler {
  readonly #session: SessionMachine;
  readonly #requests: Requests;
  readonly #budget: ReceiveBudget;
  /** By priority, since order is kept within one. They outlast a connection. */
  readonly #partials = new Map<number, PartialMessage>();
  /** The one whose frame is being read, and how much the connection had read before that frame. */
  #current: PartialMessage | undefined;
  #frameStart = 0;
  readonly #retry = (): void => this.#session.channel?.resume();

  constructor(session: SessionMachine, requests: Requests, budget: ReceiveBudget) {
    this.#session = session;
    this.#requests = requests;
    this.#budget = budget;
  }

  /** Whether the present frame is, or belongs to, a message that is put together here. */
  get isActive(): boolean {
    return this.#current !== undefined;
  }

  /** Points the reader at the memory for the frame whose header it has read. False if there is no room yet. */
  begin(reader: FrameReader): boolean {
    const { header } = reader;
    const isNext = (header.flags & NEXT_CHUNK) !== 0;
    if (isNext && reader.size > CHUNK_SIZE) throw protocolError(`a chunk of ${reader.size} bytes`);
    const partial = isNext ? this.#partials.get(header.priority) : this.#create(reader);
    // The rest of a cancelled message may still be on its way.
    if (partial?.tid !== header.tid || (partial.isChunked && this.#isUnwanted(partial))) return true;
    if (!this.#reserve(partial)) return false;
    this.#partials.set(partial.priority, partial);
    this.#current = partial;
    this.#frameStart = this.#session.channel?.bytesRead ?? 0;
    if (partial.isChunked) partial.resize(partial.lengths);
    for (const name of SEGMENTS) {
      const end = partial.filled[name] + reader.lengths[name];
      if (end > partial.lengths[name]) throw protocolError('a chunk that passes the end of its message');
      if (end === partial.filled[name]) continue;
      if (name === 'data' && partial.isInto) reader.data = staging.take(reader.lengths.data);
      else if (partial.isChunked) reader[name] = partial[name].subarray(partial.filled[name], end);
    }
    return true;
  }

  /** The size of the message that the present frame completes, or 0. */
  completes({ size }: FrameReader): number {
    const partial = this.#current;
    return partial && partial.received + size === partial.size ? partial.size : 0;
  }

  /** Takes a frame that has been read and checked. If that completes a message, the reader is given its segments. */
  finish(reader: FrameReader): boolean {
    const partial = this.#current as PartialMessage;
    this.#current = undefined;
    if (partial.isInto) {
      if (this.#isUnwanted(partial)) return false;
      partial.data.set(reader.data, partial.filled.data);
      staging.give(reader.data);
      reader.data = partial.data;
    }
    for (const name of SEGMENTS) partial.filled[name] += reader.lengths[name];
    partial.received += reader.size;
    if (partial.received < partial.size) return false;
    this.#remove(partial);
    if (partial.isChunked) for (const name of SEGMENTS) reader[name] = partial[name];
    return true;
  }

  /** The present frame will not be finished. */
  discard(): void {
    if (this.#current?.received === 0) this.#remove(this.#current);
    this.#current = undefined;
    this.#budget.forget(this.#retry);
  }

  /** Forgets the peer's request with that tid, or with none every message. */
  cancel(tid?: number): void {
    for (const partial of this.#partials.values()) {
      if (tid === undefined || (partial.tid === tid && partial.isRequest)) this.#remove(partial);
    }
  }

  tick(elapsed: number): void {
    const { channel } = this.#session;
    for (const partial of this.#partials.values()) {
      const isCurrent = partial === this.#current;
      if (!isCurrent && this.#isUnwanted(partial)) continue;
      const progress = partial.received + (isCurrent && channel ? channel.bytesRead - this.#frameStart : 0);
      const hasMoved = progress >= partial.mark + STALL.bytes || channel?.isPaused;
      if (hasMoved) partial.mark = progress;
      partial.stalled = hasMoved ? 0 : partial.stalled + elapsed;
      if (partial.isReserved) this.#yieldIfSlow(partial, elapsed);
      else if (partial.hasYielded && partial.stalled >= STALL.evictAfter) this.#evict(partial);
    }
  }

  #create(reader: FrameReader): PartialMessage | undefined {
    const partial = new PartialMessage(reader);
    const limit = reader.maxMessageSize;
    if (partial.size > limit) throw tooLargeError(partial.size, limit, 'this end');
    for (const other of this.#partials.values()) {
      if (other.priority === partial.priority) this.#remove(other);
      else this.#isUnwanted(other);
    }
    if (partial.isChunked && this.#partials.size >= MAX_PARTIAL_MESSAGES) {
      throw protocolError(`more than ${MAX_PARTIAL_MESSAGES} unfinished messages`);
    }
    const into = reader.header.type === REPLY_TYPE ? this.#requests.into(partial.tid, partial.lengths.data) : undefined;
    partial.isInto = into !== undefined;
    partial.data = into ?? EMPTY;
    return partial;
  }

  /** Removes a reply for which nobody waits any more. */
  #isUnwanted(partial: PartialMessage): boolean {
    if (!partial.isReply || this.#requests.has(partial.tid)) return false;
    this.#remove(partial);
    return true;
  }

  #reserve(partial: PartialMessage): boolean {
    // We asked for a reply, and handlers may need it in order to finish.
    if (partial.isReserved || (partial.isReply && this.#requests.has(partial.tid))) return true;
    // A session that waited while it held room could never finish the message that holds it.
    const mayWait = ![...this.#partials.values()].some(({ isReserved }) => isReserved);
    partial.isReserved = this.#budget.poolFor(partial.size).reserve(partial.size, mayWait ? this.#retry : undefined);
    if (partial.isReserved) this.#park(partial, 0);
    return partial.isReserved;
  }

  #release(partial: PartialMessage): void {
    if (partial.isReserved) this.#budget.poolFor(partial.size).release(partial.size);
    partial.isReserved = false;
    this.#park(partial, 0);
  }

  #park(partial: PartialMessage, bytes: number): void {
    this.#budget.poolFor(partial.size).parked += bytes - partial.parked;
    partial.parked = bytes;
  }

  #yieldIfSlow(partial: PartialMessage, elapsed: number): void {
    const pool = this.#budget.poolFor(partial.size);
    // A message that waits for the throttle is whole, and no fault of its sender's.
    partial.turn = pool.hasWaiters && !this.#session.channel?.isPaused ? partial.turn + elapsed : 0;
    const isStalled = pool.hasWaiters && partial.stalled >= STALL.yieldAfter;
    // A message that comes whole has no next chunk at which to wait, and so goes on arriving.
    const kept = partial.isChunked ? partial.mark : partial.size;
    if (!isStalled && (partial.turn <= TURN || !pool.canPark(kept))) return;
    this.#release(partial);
    this.#park(partial, kept);
    partial.turn = 0;
    partial.hasYielded = true;
  }

  /** What has been acknowledged must be kept. A connection that is reading into the rest must go. */
  #evict(partial: PartialMessage): void {
    partial.hasYielded = false;
    partial.resize(partial.filled);
    if (partial !== this.#current) return;
    const message = `A message of ${partial.size} bytes stalled for ${STALL.evictAfter} ms while others needed its memory`;
    this.#session.fault(timeoutError(message, "Check the peer's link, or raise ms_dispatch_throttle_bytes."));
  }

  #remove(partial: PartialMessage): void {
    this.#release(partial);
    if (this.#partials.get(partial.priority) === partial) this.#partials.delete(partial.priority);
  }
}
