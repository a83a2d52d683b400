import { CHUNK_SIZE, FRAME_OVERHEAD, MAX_PARTIAL_MESSAGES, NEXT_CHUNK, REPLY_TYPE } from '../dialect.js';
import { protocolError, timeoutError, tooLargeError } from '../errors.js';
import type { SessionMachine } from '../session/machine.js';
import { FIRST_CHUNK, type Frame, SEGMENTS, type Segments } from '../wire/layout.js';
import { allocate, Block, EMPTY } from '../wire/memory.js';
import type { Budget, ReceiveWindow } from './budget.js';
import type { Requests } from './requests.js';

/**
 * While others wait for room, a session that delivers less than `bytes` in `yieldAfter` milliseconds gives up its
 * reservations. If a frame still keeps their memory after `evictAfter`, it loses its connection.
 */
const STALL = { bytes: 16 * 1024, yieldAfter: 1000, evictAfter: 5000 };
/** One that still moves gives them up after this many milliseconds, and waits for another turn. */
const TURN = 1000;

type Carried = Pick<SessionMachine, 'carrier' | 'fault'>;

/** A message that is read into chosen memory, since it is large, borrowed, or has an `into`. */
export class PartialMessage {
  readonly tid: number;
  readonly isRequest: boolean;
  readonly isReply: boolean;
  readonly isChunked: boolean;
  readonly lengths: Segments<number>;
  readonly size: number;
  readonly filled: Segments<number> = [0, 0, 0];
  received = 0;
  /** As long as `lengths` once it has its memory. Until then they grow with what arrives. */
  segments: Segments = [EMPTY, EMPTY, EMPTY];
  hasMemory = false;
  /** The caller's buffer for `data`. */
  into: Buffer | undefined;
  isBorrowed = false;
  block: Block | undefined;
  /** Its parts of the budget's reservations and `parked`, and of the window's `held`. */
  reserved = 0;
  parked = 0;
  held = 0;

  constructor(frame: Frame) {
    this.tid = frame.tid;
    this.isRequest = frame.isRequest;
    this.isReply = frame.type >= REPLY_TYPE;
    this.isChunked = (frame.flags & FIRST_CHUNK) !== 0;
    this.lengths = [...(this.isChunked ? frame.wholeLengths : frame.lengths)];
    this.size = this.lengths[0] + this.lengths[1] + this.lengths[2];
  }

  allocate(): void {
    let offset = 0;
    this.hasMemory = true;
    this.block = this.isBorrowed ? Block.take(this.size).lend(this.size) : undefined;
    for (const index of SEGMENTS) {
      const length = this.lengths[index];
      this.move(index, (index === 2 && this.into) || this.block?.view(offset, length) || allocate(length));
      offset += length;
    }
  }

  /** Keeps what has arrived, which has been acknowledged. */
  move(index: 0 | 1 | 2, memory: Buffer): void {
    if (this.filled[index] > 0) this.segments[index].copy(memory, 0, 0, this.filled[index]);
    this.segments[index] = memory;
  }

  add({ segments, size }: Frame): void {
    for (const index of SEGMENTS) {
      const bytes = segments[index];
      const end = this.filled[index] + bytes.length;
      if (end > this.segments[index].length) this.move(index, allocate(Math.min(2 * end, this.lengths[index])));
      if (bytes.buffer !== this.segments[index].buffer) bytes.copy(this.segments[index], this.filled[index]);
      this.filled[index] = end;
    }
    this.received += size;
  }
}

/** Chooses the memory into which one session's messages are read, and puts their chunks together there. */
export class Assembler {
  /** The message whose frame is being read. */
  current: PartialMessage | undefined;
  readonly #session: Carried;
  readonly #requests: Requests;
  readonly #budget: Budget;
  readonly #window: ReceiveWindow;
  /** Replies by minus their tid, and others by priority, since order is kept within one. They outlast a connection. */
  readonly #partials = new Map<number, PartialMessage>();
  /** A connection's next read cannot be called off, so it never goes into a caller's buffer. It goes into this. */
  #staging: Block | undefined;
  /** The present frame is being read into memory that has been given up. */
  #isOverstaying = false;
  /** What the connection had read when it last moved on, and the milliseconds since. */
  #mark = 0;
  #stalled = 0;
  /** Milliseconds for which it has kept others waiting. */
  #turn = 0;

  constructor(session: Carried, requests: Requests, budget: Budget, window: ReceiveWindow) {
    this.#session = session;
    this.#requests = requests;
    this.#budget = budget;
    this.#window = window;
  }

  /** Points the frame whose header has been read at its memory. False if it comes whole, and there is no room yet. */
  begin(frame: Frame, isBorrowed: boolean): boolean {
    const isNext = (frame.flags & NEXT_CHUNK) !== 0;
    if (frame.isExtended && frame.size > CHUNK_SIZE) throw protocolError(`a frame of ${frame.size} bytes`);
    const partial = this.current ?? (isNext ? this.#partials.get(keyOf(frame)) : this.#create(frame, isBorrowed));
    // The rest of a cancelled message may still be on its way.
    if (partial?.tid !== frame.tid || (partial.isChunked && this.#isUnwanted(partial))) return true;
    this.current = partial;
    if (!partial.hasMemory) this.#reserve();
    const { segments, filled, lengths, hasMemory } = partial;
    for (const index of SEGMENTS) {
      const length = frame.lengths[index];
      if (filled[index] + length > lengths[index]) throw protocolError('a chunk that passes the end of its message');
      if (length === 0 || !hasMemory) continue;
      if (index === 2 && partial.into) this.#staging = Block.take(length);
      frame.segments[index] =
        this.#staging?.view(0, length) ?? segments[index].subarray(filled[index], filled[index] + length);
    }
    return hasMemory || partial.isChunked;
  }

  /** Takes a frame that has been read and checked. If that completes a message, the frame is given its segments. */
  finish(frame: Frame): PartialMessage | undefined {
    const partial = this.current as PartialMessage;
    const isWanted = !partial.into || !this.#isUnwanted(partial);
    if (isWanted) partial.add(frame);
    this.#staging?.release();
    this.#endFrame();
    if (isWanted && partial.received === partial.size) {
      Object.assign(frame.segments, partial.segments);
      this.#remove(partial, true);
      return partial;
    }
    if (!partial.hasMemory) {
      partial.held += frame.size + FRAME_OVERHEAD;
      this.#window.hold(frame.size + FRAME_OVERHEAD);
    }
    return undefined;
  }

  /** The present frame will not be finished. */
  discard(): void {
    if (this.current?.received === 0) this.#remove(this.current);
    this.#endFrame();
  }

  /** Forgets the peer's request with that tid, or with none every message. */
  cancel(tid?: number): void {
    for (const partial of this.#partials.values()) {
      if (tid === undefined || (partial.tid === tid && partial.isRequest)) this.#remove(partial);
    }
  }

  tick(elapsed: number): void {
    if (this.#partials.size === 0) return;
    for (const partial of this.#partials.values()) if (partial.isChunked) this.#isUnwanted(partial);
    const holders = [...this.#partials.values()].filter(({ reserved }) => reserved > 0);
    const bytesRead = this.#session.carrier?.connection.input.received ?? this.#mark;
    const hasMoved = Math.abs(bytesRead - this.#mark) >= STALL.bytes || (holders.length === 0 && !this.#isOverstaying);
    if (hasMoved) this.#mark = bytesRead;
    this.#stalled = hasMoved ? 0 : this.#stalled + elapsed;
    this.#turn = holders.length > 0 && this.#budget.waiting.size > 0 ? this.#turn + elapsed : 0;
    if (this.#turn > 0) this.#yieldIfSlow(holders);
    if (!this.#isOverstaying || this.#stalled < STALL.evictAfter) return;
    const message = `A message of ${this.current?.size} bytes stalled for ${STALL.evictAfter} ms while others needed its memory`;
    this.#session.fault(timeoutError(message, "Check the peer's link, or raise ms_dispatch_throttle_bytes."));
  }

  #endFrame(): void {
    this.current = this.#staging = undefined;
    this.#isOverstaying = false;
  }

  #create(frame: Frame, isBorrowed: boolean): PartialMessage {
    const partial = new PartialMessage(frame);
    const { size, isReply, tid } = partial;
    if (size > frame.maxMessageSize) throw tooLargeError(size, frame.maxMessageSize, 'this end');
    partial.isBorrowed = isBorrowed;
    if (frame.type === REPLY_TYPE) partial.into = this.#requests.into(tid, partial.lengths[2]);
    // We asked for a reply, and handlers may need it in order to finish.
    if ((isReply && this.#requests.pending.get(tid)) || (!partial.isChunked && size <= CHUNK_SIZE)) partial.allocate();
    if (!partial.isChunked && partial.hasMemory) return partial;
    const replaced = this.#partials.get(keyOf(frame));
    if (replaced) this.#remove(replaced);
    if (!isReply && [...this.#partials.values()].filter((other) => !other.isReply).length >= MAX_PARTIAL_MESSAGES) {
      throw protocolError(`more than ${MAX_PARTIAL_MESSAGES} unfinished messages`);
    }
    this.#partials.set(keyOf(frame), partial);
    return partial;
  }

  /** Removes a reply for which nobody waits any more. One that comes whole must be read all the same. */
  #isUnwanted(partial: PartialMessage): boolean {
    const isUnwanted = partial.isReply && !this.#requests.pending.get(partial.tid);
    if (isUnwanted) this.#remove(partial);
    return isUnwanted;
  }

  readonly #retry = (): void => {
    this.#reserve();
    this.#window.refill();
    this.#session.carrier?.connection.resume();
  };

  /** Gives memory to the messages that lack it. A session that waited while it held room might never finish with it. */
  #reserve(): void {
    const partials = [...this.#partials.values()];
    for (const partial of partials.filter(({ hasMemory }) => !hasMemory)) {
      const mayWait = partials.every(({ reserved }) => reserved === 0);
      if (!this.#budget.reserve(partial.size, mayWait ? this.#retry : undefined)) return;
      partial.reserved = partial.size;
      partial.allocate();
      this.#unhold(partial);
    }
    this.#budget.forget(this.#retry);
  }

  #unhold(partial: PartialMessage): void {
    this.#window.hold(-partial.held);
    this.#budget.parked -= partial.parked;
    partial.held = partial.parked = 0;
  }

  #yieldIfSlow(holders: PartialMessage[]): void {
    const budget = this.#budget;
    // A message that comes whole has no next chunk at which to wait, and so goes on arriving.
    const kept = ({ isChunked, received, size }: PartialMessage): number => (isChunked ? received : size);
    // If every slow message could be parked, nothing would be bounded.
    const canPark = holders.reduce((total, partial) => total + kept(partial), budget.parked) <= budget.limit;
    if (this.#stalled < STALL.yieldAfter && !(this.#turn > TURN && canPark)) return;
    this.#isOverstaying ||= holders.includes(this.current as PartialMessage);
    for (const partial of holders) {
      this.#budget.release(partial);
      partial.parked = kept(partial);
      budget.parked += partial.parked;
      if (!partial.isChunked) continue;
      for (const index of SEGMENTS) partial.move(index, allocate(partial.filled[index]));
      partial.hasMemory = false;
      partial.block = undefined;
    }
  }

  /** A whole message keeps its reservation until its handler starts. */
  #remove(partial: PartialMessage, isWhole = false): void {
    if (partial.reserved > 0) this.#turn = 0;
    if (!isWhole) this.#budget.release(partial);
    this.#unhold(partial);
    for (const [key, other] of this.#partials) if (other === partial) this.#partials.delete(key);
    if ([...this.#partials.values()].every(({ hasMemory }) => hasMemory)) this.#budget.forget(this.#retry);
  }
}

function keyOf({ type, tid, priority }: Frame): number {
  return type >= REPLY_TYPE ? -1 - tid : priority;
}
