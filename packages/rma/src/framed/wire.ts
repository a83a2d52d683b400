// Reads and writes on a byte stream. docs/wire-format.md is the specification.
import { SECRET_BYTES } from '@verbline/core/internal';
import { brokenProtocol, REFUSALS, type Refusal, refusalError } from '../errors.js';

const MAGIC = Buffer.from('VBRMA\0\0\x01', 'latin1');
export const HELLO_BYTES = MAGIC.length + SECRET_BYTES;
export const ANSWER_BYTES = MAGIC.length + 8;
export const REQUEST_BYTES = 12;
/** The longest read or write in one request. */
export const MAX_PIECE_BYTES = 256 * 1024;
/** The whole reply to a write. A read's reply is its bytes. */
export const WRITTEN = Buffer.of(1);

export const Operation = { read: 1, write: 2 } as const;

export interface RegionInfo {
  size: number;
  isWritable: boolean;
}

export function encodeHello(secret: Buffer): Buffer {
  return Buffer.concat([MAGIC, secret]);
}

export function decodeHello(hello: Buffer): Buffer | undefined {
  return MAGIC.equals(hello.subarray(0, MAGIC.length)) ? hello.subarray(MAGIC.length) : undefined;
}

export function encodeAnswer(answer: RegionInfo | Refusal): Buffer {
  const bytes = Buffer.concat([MAGIC], ANSWER_BYTES);
  if ('code' in answer) {
    bytes[8] = 1 + REFUSALS.indexOf(answer);
  } else {
    bytes[9] = answer.isWritable ? 1 : 0;
    bytes.writeUIntLE(answer.size, 10, 6);
  }
  return bytes;
}

export function decodeAnswer(bytes: Buffer): RegionInfo {
  if (!MAGIC.equals(bytes.subarray(0, MAGIC.length))) throw brokenProtocol('it answered with something else');
  const [status, size] = [bytes.readUInt8(8), bytes.readUIntLE(10, 6)];
  const refusal = REFUSALS[status - 1];
  if (refusal) throw refusalError(refusal);
  if (status !== 0 || size === 0) throw brokenProtocol('its answer names no region');
  return { size, isWritable: bytes[9] === 1 };
}

export function writeRequest(target: Buffer, at: number, isWrite: boolean, position: number, length: number): void {
  target.writeUInt16LE(isWrite ? Operation.write : Operation.read, at);
  target.writeUIntLE(position, at + 2, 6);
  target.writeUInt32LE(length, at + 8);
}

export function readRequest(bytes: Buffer): { operation: number; position: number; length: number } {
  return { operation: bytes.readUInt16LE(0), position: bytes.readUIntLE(2, 6), length: bytes.readUInt32LE(8) };
}

/** Gathers a record of known length from chunks. */
export class RecordReader {
  readonly bytes: Buffer;
  #filled = 0;

  constructor(length: number) {
    this.bytes = Buffer.alloc(length);
  }

  /** Gives the place in `chunk` after the record, or nothing if the record goes on in the next chunk. */
  take(chunk: Buffer, at: number): number | undefined {
    const end = Math.min(chunk.length, at + this.bytes.length - this.#filled);
    for (let index = at; index < end; index++) this.bytes[this.#filled++] = chunk[index] as number;
    if (this.#filled < this.bytes.length) return undefined;
    this.#filled = 0;
    return end;
  }
}

/** A dead host shows within 20 s on TCP, as on RDMA by default. */
export const KEEPALIVE_MILLISECONDS = 10_000;
