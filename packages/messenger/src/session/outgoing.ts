import { checkInteger, checkObject, invalidArgument } from '@verbline/core/internal';
import type { DroppedMessage, OutgoingMessage, Payload } from '../api.js';
import { MAX_USER_TYPE, REPLY_TYPE } from '../dialect.js';
import { EMPTY, type WireMessage } from '../wire/layout.js';

/** What a message costs beyond its segments, so that limits in bytes also bound a flood of empty messages. */
export const MESSAGE_OVERHEAD = 256;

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

/** A message from `send` until its acknowledgement. */
export class Outgoing implements WireMessage {
  /** 0 until it is first written. */
  seq = 0;
  tid = 0;
  isRequest = false;
  version = 1;
  compatVersion = 0;
  type: number;
  readonly priority: number;
  front: Uint8Array;
  middle: Uint8Array;
  data: Uint8Array;
  readonly size: number;
  /** `blocked`: its sender waits for room. `gone`: acknowledged, dropped or withdrawn. */
  stage: 'blocked' | 'queued' | 'written' | 'gone' = 'queued';
  group: FlushGroup | undefined = undefined;
  /** Whoever waits while it is blocked. */
  sender: Deferred | undefined = undefined;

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

  get cost(): number {
    return this.size + MESSAGE_OVERHEAD;
  }

  get isReply(): boolean {
    return this.type >= REPLY_TYPE;
  }

  /** Neither a request nor a reply. */
  get isPlain(): boolean {
    return !this.isRequest && !this.isReply;
  }

  describe(): DroppedMessage {
    const { type, priority, tid, front, middle, data } = this;
    return { type, priority, tid, front, middle, data, written: this.seq > 0 };
  }

  /** A written message must keep its seq, so it is replayed as a reply to nothing, which the peer ignores. */
  erase(): void {
    this.type = REPLY_TYPE;
    this.tid = 0;
    this.isRequest = false;
    this.front = this.middle = this.data = EMPTY;
  }

  release(): void {
    this.stage = 'gone';
    this.front = this.middle = this.data = EMPTY;
  }
}
