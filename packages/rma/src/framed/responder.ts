import type { Connection } from '@verbline/core';
import { startDeadline } from '@verbline/core/internal';
import type { Refusal } from '../errors.js';
import {
  decodeHello,
  encodeAnswer,
  HELLO_BYTES,
  KEEPALIVE_MILLISECONDS,
  MAX_PIECE_BYTES,
  Operation,
  REQUEST_BYTES,
  RecordReader,
  readRequest,
  WRITTEN,
} from './wire.js';

export interface Admission {
  readonly memory: Buffer;
  readonly isWritable: boolean;
}

/** Serves one peer, which has `timeout` milliseconds to show a secret. */
export function serveFramed(
  connection: Connection,
  timeout: number,
  admit: (secret: Buffer) => Admission | Refusal,
): void {
  const hello = new RecordReader(HELLO_BYTES);
  const cancelDeadline = startDeadline(timeout, () => connection.destroy());
  let responder: Responder | undefined;
  connection.once('close', cancelDeadline).on('data', (chunk: Buffer) => {
    if (!connection.writable) return;
    if (responder) return responder.take(chunk);
    const end = hello.take(chunk, 0);
    if (end === undefined) return;
    const secret = decodeHello(hello.bytes);
    if (!secret || end < chunk.length) return void connection.destroy();
    const outcome = admit(secret);
    if ('code' in outcome) return void connection.end(encodeAnswer(outcome));
    cancelDeadline();
    connection.setNoDelay(true).setKeepAlive(true, KEEPALIVE_MILLISECONDS);
    connection.write(encodeAnswer({ size: outcome.memory.length, isWritable: outcome.isWritable }));
    responder = new Responder(connection, outcome);
  });
}

/** Does what a device would: serves requests in order, and ends the connection at one that the region does not allow. */
class Responder {
  readonly #connection: Connection;
  readonly #region: Admission;
  readonly #request = new RecordReader(REQUEST_BYTES);
  /** The rest of the write that is arriving. */
  #position = 0;
  #remaining = 0;

  constructor(connection: Connection, region: Admission) {
    this.#connection = connection;
    this.#region = region;
    connection.on('drain', () => connection.resume());
  }

  take(chunk: Buffer): void {
    const connection = this.#connection;
    connection.cork();
    for (let at = 0; at < chunk.length && !connection.destroyed; ) {
      if (this.#remaining > 0) {
        at = this.#place(chunk, at);
      } else if (connection.writableNeedDrain) {
        connection.pause().unshift(chunk.subarray(at));
        break;
      } else {
        const end = this.#request.take(chunk, at);
        if (end === undefined) break;
        this.#begin();
        at = end;
      }
    }
    connection.uncork();
  }

  #begin(): void {
    const { memory, isWritable } = this.#region;
    const { operation, position, length } = readRequest(this.#request.bytes);
    const fits = length > 0 && length <= MAX_PIECE_BYTES && position + length <= memory.length;
    if (fits && operation === Operation.read) {
      this.#connection.write(memory.subarray(position, position + length));
    } else if (fits && operation === Operation.write && isWritable) {
      this.#position = position;
      this.#remaining = length;
    } else {
      this.#connection.destroy();
    }
  }

  #place(chunk: Buffer, at: number): number {
    const count = chunk.copy(this.#region.memory, this.#position, at, Math.min(chunk.length, at + this.#remaining));
    this.#position += count;
    this.#remaining -= count;
    if (this.#remaining === 0) this.#connection.write(WRITTEN);
    return at + count;
  }
}
