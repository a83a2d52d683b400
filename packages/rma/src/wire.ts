// The requests that a region's peers send on a byte stream. docs/wire-format.md is the specification.
import type { Duplex } from 'node:stream';
import type { Connection } from '@verbline/core/api/contract';
import { ONE_SIDED, type OneSidedConnection, SECRET_BYTES } from '@verbline/core/backend/one-sided';
import { brokenProtocol, REFUSALS, type RefusalReason, refusalError } from './errors.js';

const MAGIC = Buffer.from('VBRMA\0\0\x02', 'latin1');
export const PEER_ID_BYTES = 12;
const PEER_AT = MAGIC.length + SECRET_BYTES;
const LINK_AT = PEER_AT + PEER_ID_BYTES;
export const HELLO_BYTES = LINK_AT + 4;
export const ANSWER_BYTES = MAGIC.length + 8;
export const REQUEST_BYTES = 12;
/** The whole reply to any request but a read, whose reply is its bytes. */
export const DONE = Buffer.of(1);
/** A dead host shows within 20 s on TCP, as on RDMA by default. */
const KEEPALIVE_MILLISECONDS = 10_000;

export const Operation = { read: 1, write: 2, notify: 3, fence: 4 } as const;

export interface Hello {
  secret: Buffer;
  /** Random, and the same on all of one peer's links. */
  peer: Buffer;
  link: number;
}

export interface RegionInfo {
  size: number;
  isWritable: boolean;
}

/** For a notification, `position` is its number and `length` its value. For a fence, `position` is the link. */
export interface Request {
  readonly operation: number;
  readonly position: number;
  readonly length: number;
}

/** What carries a connection's requests: on RDMA its socket, and else itself. */
export function streamOf(connection: Connection & OneSidedConnection): Duplex {
  return (connection[ONE_SIDED]?.socket ?? connection).setNoDelay(true).setKeepAlive(true, KEEPALIVE_MILLISECONDS);
}

export function whenClosed(connection: Connection): Promise<unknown> {
  const closes = [connection, streamOf(connection)].map((stream) => {
    stream.on('error', () => {});
    return stream.closed || new Promise((resolve) => stream.once('close', resolve));
  });
  return Promise.all(closes);
}

/** Calls back with all that a stream has sent, once that is at least `length` bytes. */
export function onOpening(stream: Duplex, length: number, callback: (bytes: Buffer) => void): void {
  let bytes = Buffer.alloc(0);
  stream.resume().on('data', function gather(chunk: Buffer) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length < length) return;
    stream.off('data', gather);
    callback(bytes);
  });
}

function isRecord(bytes: Buffer, length: number): boolean {
  return bytes.length === length && MAGIC.equals(bytes.subarray(0, MAGIC.length));
}

export function encodeHello({ secret, peer, link }: Hello): Buffer {
  const bytes = Buffer.concat([MAGIC, secret, peer], HELLO_BYTES);
  bytes.writeUInt32LE(link, LINK_AT);
  return bytes;
}

export function decodeHello(bytes: Buffer): Hello | undefined {
  if (!isRecord(bytes, HELLO_BYTES)) return undefined;
  const [secret, peer] = [bytes.subarray(MAGIC.length, PEER_AT), bytes.subarray(PEER_AT, LINK_AT)];
  return { secret, peer, link: bytes.readUInt32LE(LINK_AT) };
}

export function encodeAnswer(answer: RegionInfo | RefusalReason): Buffer {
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
  if (!isRecord(bytes, ANSWER_BYTES)) throw brokenProtocol('it answered with something else');
  const [status, size] = [bytes.readUInt8(8), bytes.readUIntLE(10, 6)];
  const refusal = REFUSALS[status - 1];
  if (refusal) throw refusalError(refusal);
  if (status !== 0 || size === 0) throw brokenProtocol('its answer names no region');
  return { size, isWritable: bytes[9] === 1 };
}

/** Gives the place after it. */
export function writeRequest(target: Buffer, at: number, { operation, position, length }: Request): number {
  target.writeUInt16LE(operation, at);
  target.writeUIntLE(position, at + 2, 6);
  return target.writeUInt32LE(length, at + 8);
}

export function readRequest(from: Buffer, at: number): Request {
  return { operation: from.readUInt16LE(at), position: from.readUIntLE(at + 2, 6), length: from.readUInt32LE(at + 8) };
}
