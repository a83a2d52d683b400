// What the commands that test a path say to their server. The client opens with a header, which the server sends back
// if it agrees, so any echo server will do for the echo mode.
import { createCipheriv } from 'node:crypto';
import { type Connection, VerblineError } from '@verbline/core';

export const DEFAULT_PORT = 7470;
export const MAX_SIZE = 64 * 1024 * 1024;
export const HEADER_BYTES = 16;
/** The length of a question and of its answer in the `cpu` mode: the server's CPU time in microseconds. */
export const CPU_BYTES = 8;

const MAGIC = 'VLPERF';
const VERSION = 1;
/**
 * `echo` sends each message back. `stream` checks it, and answers with one byte. `read` and `write` ask for a region, and
 * `reset` for a reset at the first message.
 */
const MODES = ['echo', 'stream', 'cpu', 'read', 'write', 'reset'] as const;

export interface Header {
  mode: (typeof MODES)[number];
  size: number;
  /** The number of the first message, so that no two connections carry the same bytes. */
  first: number;
}

export function encodeHeader({ mode, size, first }: Header): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  header.write(MAGIC);
  header.set([VERSION, MODES.indexOf(mode)], MAGIC.length);
  header.writeUInt32BE(size, 8);
  header.writeUInt32BE(first, 12);
  return header;
}

export function decodeHeader(header: Buffer): Header | undefined {
  const mode = MODES[header.readUInt8(7)];
  const size = header.readUInt32BE(8);
  const ours = header.toString('latin1', 0, MAGIC.length) === MAGIC && header[6] === VERSION;
  return ours && mode && size >= 1 && size <= MAX_SIZE ? { mode, size, first: header.readUInt32BE(12) } : undefined;
}

/** A prime, so that a message that is lost, repeated or out of order differs from the one expected. */
export const OFFSETS = 65521;
const ZERO = Buffer.alloc(16);
let pattern: Buffer = Buffer.alloc(0);

/** At least `length` bytes that look random, and are the same in every process. */
export function noise(length: number): Buffer {
  if (pattern.length < length) pattern = createCipheriv('aes-128-ctr', ZERO, ZERO).update(Buffer.alloc(length));
  return pattern;
}

/** The bytes of message number `index`: a window on noise that both ends can compute. */
export function message(index: number, size: number): Buffer {
  const offset = index % OFFSETS;
  return noise(size + OFFSETS).subarray(offset, offset + size);
}

/** Gives a function that compares each chunk of a stream with what was sent, and counts the messages it completes. */
export function createChecker({ size, first }: Header): (chunk: Buffer) => number {
  let index = first;
  let position = 0;
  return (chunk) => {
    const before = index;
    for (let at = 0; at < chunk.length; ) {
      const length = Math.min(chunk.length - at, size - position);
      if (chunk.compare(message(index, size), position, position + length, at, at + length) !== 0) {
        throw corrupt(`Message ${index - first} is not what was sent`);
      }
      at += length;
      position = (position + length) % size;
      if (position === 0) index++;
    }
    return index - before;
  };
}

export function corrupt(message: string): VerblineError {
  const hint = 'Bytes changed on the way. Check the links with `verbline counters`, and any proxy in the path.';
  return new VerblineError('ERR_VERBLINE_CORRUPT', message, { hint });
}

/** Gives undefined if the stream ends first. */
export function readExactly(connection: Connection, length: number): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    const settle = (bytes?: Buffer): void => {
      connection.off('readable', attempt).off('end', settle).off('close', closed);
      if (!bytes && connection.errored) reject(connection.errored);
      else resolve(bytes?.length === length ? bytes : undefined);
    };
    const closed = (): void => settle();
    const attempt = (): void => {
      const bytes = connection.read(length);
      if (bytes) settle(bytes);
    };
    if (!connection.readable) settle();
    else connection.on('readable', attempt).on('end', settle).on('close', closed);
  });
}
