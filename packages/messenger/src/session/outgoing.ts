import { checkInteger, checkObject, invalidArgument } from '@verbline/core/util/arguments';
import type { DroppedMessage, OutgoingMessage, Payload } from '../api.js';
import { CHUNK_SIZE, FRAME_OVERHEAD, KIND_MASK, Kind, MAX_USER_TYPE, NEXT_CHUNK, REPLY_TYPE } from '../dialect.js';
import { FIRST_CHUNK, Header, type WireMessage } from '../wire/layout.js';
import { asBuffer, Block, copyOf, EMPTY, isBorrowed } from '../wire/memory.js';

/** Above every user's priority, for frames that release something at the peer. */
export const CONTROL_PRIORITY = 0x10000;
const DEFAULT_PRIORITY = 127;

export interface Deferred {
  resolve(): void;
  reject(error: Error): void;
}

/** The messages between one `flush` and the next. */
export interface FlushGroup {
  unsettled: number;
  error?: Error;
  waiter?: Deferred;
}

/** Learns how far a frame has got. It is called in the middle of a write, so it must not call user code. */
export interface FrameObserver {
  /** Whether its writer believes that it has been sent, and so must be told if it is dropped. */
  readonly isComplete?: boolean;
  written(frame: Outgoing): void;
}

/** `send` and `request` go to a handler, and so need credit. `frame` is a stream's, or a control frame. */
export type Role = 'send' | 'request' | 'reply' | 'frame';

function segment(name: string, value: unknown): Uint8Array {
  if (value instanceof Uint8Array) return value;
  return typeof value === 'string' ? Buffer.from(value) : asBuffer(name, value, 'a typed array or a string');
}

/** The part of a segment that lies in the chunk which begins `start` bytes after the segment does. */
function slice(bytes: Uint8Array, start: number): Uint8Array {
  const isOutside = start >= bytes.length || start + CHUNK_SIZE <= 0;
  return isOutside ? EMPTY : bytes.subarray(Math.max(0, start), start + CHUNK_SIZE);
}

/** Higher priority first, and then the older. */
export function byRank(one: { priority: number; order: number }, other: typeof one): number {
  return other.priority - one.priority || one.order - other.order;
}

/** A message, a chunk of one or a stream's frame, from its queueing until its acknowledgement. */
export class Outgoing extends Header implements WireMessage {
  readonly role: Role;
  front: Uint8Array;
  middle: Uint8Array;
  data: Uint8Array;
  size: number;
  readonly cost: number;
  block: Block | undefined = undefined;
  mustCopy = false;
  /** `blocked`: its sender waits for room. `written`: no more of it is to be written. `gone`: settled. */
  stage: 'blocked' | 'queued' | 'written' | 'gone' = 'queued';
  isAcknowledged = false;
  /** Its place among all that the session has queued. */
  order = 0;
  /** The one behind it in its lane, if that has the same priority. */
  next: Outgoing | undefined = undefined;
  group: FlushGroup | undefined = undefined;
  /** Whoever waits while it is blocked. */
  sender: Deferred | undefined = undefined;
  observer: FrameObserver | undefined = undefined;
  /** The message of which this is a chunk. That one has the seq of its first chunk. */
  whole: Outgoing | undefined = undefined;
  /** Bytes that have been cut off as chunks, and how many of those chunks are unacknowledged. */
  chunkedBytes = 0;
  chunks = 0;

  constructor(role: Role, type: number, priority: number, front: Uint8Array, middle: Uint8Array, data: Uint8Array) {
    super();
    this.role = role;
    this.type = type;
    this.priority = priority;
    this.front = front;
    this.middle = middle;
    this.data = data;
    this.size = front.length + middle.length + data.length;
    this.cost = this.size + FRAME_OVERHEAD;
  }

  static of(role: Role, type: number, priority: number, payload: Payload): Outgoing {
    const { copy = true } = payload;
    if (typeof copy !== 'boolean') throw invalidArgument('copy', 'true or false', copy);
    const front = payload.front === undefined ? EMPTY : segment('front', payload.front);
    const middle = payload.middle === undefined ? EMPTY : segment('middle', payload.middle);
    const data = payload.data === undefined ? EMPTY : segment('data', payload.data);
    const outgoing = new Outgoing(role, type, priority, front, middle, data);
    outgoing.mustCopy = copy;
    if (isBorrowed(front, middle, data)) outgoing.copy();
    return outgoing;
  }

  static from(role: Role, message: OutgoingMessage): Outgoing {
    checkObject('a message', message);
    const { type, priority, version, compatVersion, tid } = message;
    const outgoing = Outgoing.of(role, checkInteger('type', type, 0, MAX_USER_TYPE), DEFAULT_PRIORITY, message);
    if (priority !== undefined) outgoing.priority = checkInteger('priority', priority, 0, 0xffff);
    if (version !== undefined) outgoing.version = checkInteger('version', version, 0, 0xffff);
    if (compatVersion !== undefined) outgoing.compatVersion = checkInteger('compatVersion', compatVersion, 0, 0xffff);
    if (tid !== undefined) outgoing.tid = checkInteger('tid', tid, 0, Number.MAX_SAFE_INTEGER);
    return outgoing;
  }

  /** A frame about the request or stream with that tid, or with 0 about the session. */
  static about(tid: number, flags: number, priority = CONTROL_PRIORITY, data: Uint8Array = EMPTY): Outgoing {
    const frame = new Outgoing('frame', 0, priority, EMPTY, EMPTY, data);
    frame.tid = tid;
    frame.flags = flags;
    return frame;
  }

  get kind(): number {
    return this.flags & KIND_MASK;
  }

  /** Takes the segments into memory of our own, so that they are the caller's again. */
  copy(): void {
    const { front, middle, data, size } = this;
    this.mustCopy = false;
    if (size === 0 || this.block) return;
    const block = Block.take(size);
    this.block = block;
    if (front.length > 0) this.front = block.copy(front, 0);
    if (middle.length > 0) this.middle = block.copy(middle, front.length);
    if (data.length > 0) this.data = block.copy(data, front.length + middle.length);
  }

  nextChunk(): Outgoing {
    const { role, type, priority, front, middle, data, chunkedBytes: start } = this;
    const rest = [slice(middle, start - front.length), slice(data, start - front.length - middle.length)] as const;
    const chunk = new Outgoing(role, type, priority, slice(front, start), ...rest);
    chunk.tid = this.tid;
    chunk.isRequest = this.isRequest;
    chunk.version = this.version;
    chunk.compatVersion = this.compatVersion;
    chunk.credit = this.credit;
    chunk.flags = this.flags | (start === 0 ? FIRST_CHUNK : NEXT_CHUNK);
    chunk.whole = this;
    chunk.block = this.block;
    chunk.mustCopy = this.mustCopy;
    this.chunkedBytes += chunk.size;
    this.chunks++;
    return chunk;
  }

  describe(): DroppedMessage {
    const { type, priority, tid, front, middle, data, seq } = this;
    return { type, priority, tid, front: copyOf(front), middle: copyOf(middle), data: copyOf(data), written: seq > 0 };
  }

  /**
   * A written request must keep its seq and the credit that it took, so it is replayed as its own cancellation. Ceph
   * gets a reply to nothing, which it ignores.
   */
  erase(canCancel: boolean): void {
    this.type = REPLY_TYPE;
    this.isRequest = false;
    this.flags = canCancel ? Kind.cancel : 0;
    this.credit = canCancel ? this.cost : 0;
    if (!canCancel) this.tid = 0;
    this.front = this.middle = this.data = EMPTY;
    this.size = 0;
  }

  release(): void {
    this.stage = 'gone';
    this.block?.release();
    this.block = undefined;
    this.front = this.middle = this.data = EMPTY;
  }
}
