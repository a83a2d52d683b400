import { checkInteger, checkObject, invalidArgument } from '@verbline/core/internal';
import type { DroppedMessage, OutgoingMessage, Payload } from '../api.js';
import { CHUNK_SIZE, KIND_MASK, Kind, MAX_USER_TYPE, NEXT_CHUNK, REPLY_TYPE } from '../dialect.js';
import { EMPTY, FIRST_CHUNK, type WireMessage } from '../wire/layout.js';

/** What a message costs beyond its segments, so that limits in bytes also bound a flood of empty messages. */
export const MESSAGE_OVERHEAD = 256;
/** Above every user's priority, for frames that release something at the peer. */
export const CONTROL_PRIORITY = 0x10000;

const DEFAULT_PRIORITY = 127;
export const NO_PAYLOAD: Payload = {};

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
  written(frame: Outgoing): void;
  acknowledged?(frame: Outgoing): void;
}

function segment(name: string, value: unknown): Uint8Array {
  if (value === undefined) return EMPTY;
  if (value instanceof Uint8Array) return value;
  if (typeof value === 'string') return Buffer.from(value);
  throw invalidArgument(name, 'a Buffer, a Uint8Array or a string', value);
}

function field(name: string, value: unknown, max: number): number {
  const isPlain = typeof value === 'number' && (value & 0xffff) === value && value <= max;
  return isPlain ? value : checkInteger(name, value, 0, max);
}

/** The part of a segment that lies in the chunk which begins `start` bytes after the segment does. */
function slice(bytes: Uint8Array, start: number): Uint8Array {
  return start >= bytes.length || start + CHUNK_SIZE <= 0
    ? EMPTY
    : bytes.subarray(Math.max(0, start), start + CHUNK_SIZE);
}

/** A message, a chunk of one or a stream's frame, from its queueing until its acknowledgement. */
export class Outgoing implements WireMessage {
  /** 0 until it is first written. A message in chunks has that of the first. */
  seq = 0;
  tid = 0;
  isRequest = false;
  version = 1;
  compatVersion = 0;
  flags = 0;
  credit = 0;
  type: number;
  readonly priority: number;
  front: Uint8Array;
  middle: Uint8Array;
  data: Uint8Array;
  readonly size: number;
  /** `blocked`: its sender waits for room. `written`: no more of it is to be written. `gone`: settled. */
  stage: 'blocked' | 'queued' | 'written' | 'gone' = 'queued';
  /** Its place among all that the session has queued. */
  order = 0;
  group: FlushGroup | undefined = undefined;
  /** Whoever waits while it is blocked. */
  sender: Deferred | undefined = undefined;
  observer: FrameObserver | undefined = undefined;
  /** The message of which this is a chunk. */
  whole: Outgoing | undefined = undefined;
  /** Bytes that have been cut off as chunks, and how many of those chunks are unacknowledged. */
  chunkedBytes = 0;
  chunks = 0;

  constructor(type: number, priority: number, payload: Payload) {
    this.type = type;
    this.priority = priority;
    this.front = segment('front', payload.front);
    this.middle = segment('middle', payload.middle);
    this.data = segment('data', payload.data);
    this.size = this.front.length + this.middle.length + this.data.length;
  }

  static from(message: OutgoingMessage): Outgoing {
    checkObject('a message', message);
    const { type, priority = DEFAULT_PRIORITY, version = 1, compatVersion = 0, tid = 0 } = message;
    const outgoing = new Outgoing(field('type', type, MAX_USER_TYPE), field('priority', priority, 0xffff), message);
    outgoing.version = field('version', version, 0xffff);
    outgoing.compatVersion = field('compatVersion', compatVersion, 0xffff);
    outgoing.tid = field('tid', tid, Number.MAX_SAFE_INTEGER);
    return outgoing;
  }

  /** A frame about the request or stream with that tid. */
  static about(tid: number, flags: number, priority = CONTROL_PRIORITY, payload = NO_PAYLOAD): Outgoing {
    const frame = new Outgoing(0, priority, payload);
    frame.tid = tid;
    frame.flags = flags;
    return frame;
  }

  get cost(): number {
    return this.size + MESSAGE_OVERHEAD;
  }

  get kind(): number {
    return this.flags & KIND_MASK;
  }

  get isReply(): boolean {
    return this.type >= REPLY_TYPE;
  }

  /** Given to `send`. */
  get isPlain(): boolean {
    return !this.isRequest && !this.isReply && this.kind === Kind.message;
  }

  nextChunk(): Outgoing {
    const { front, middle, data, chunkedBytes: start } = this;
    const chunk = new Outgoing(this.type, this.priority, {
      front: slice(front, start),
      middle: slice(middle, start - front.length),
      data: slice(data, start - front.length - middle.length),
    });
    chunk.tid = this.tid;
    chunk.isRequest = this.isRequest;
    chunk.version = this.version;
    chunk.compatVersion = this.compatVersion;
    chunk.flags = this.flags | (start === 0 ? FIRST_CHUNK : NEXT_CHUNK);
    chunk.whole = this;
    this.chunkedBytes += chunk.size;
    this.chunks++;
    return chunk;
  }

  describe(): DroppedMessage {
    const { type, priority, tid, front, middle, data } = this;
    return { type, priority, tid, front, middle, data, written: this.seq > 0 };
  }

  /**
   * A written request must keep its seq, so it is replayed as its own cancellation. A peer without those gets a reply
   * to nothing, which it ignores.
   */
  erase(canCancel: boolean): void {
    this.type = REPLY_TYPE;
    this.isRequest = false;
    if (canCancel) this.flags = Kind.cancel;
    else this.tid = 0;
    this.front = this.middle = this.data = EMPTY;
  }

  release(): void {
    this.stage = 'gone';
    this.front = this.middle = this.data = EMPTY;
  }
}
