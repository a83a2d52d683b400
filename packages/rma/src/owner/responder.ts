import type { Duplex } from 'node:stream';
import { MAX_TRANSFER_BYTES } from '@verbline/core/backend/one-sided';
import { startDeadline } from '@verbline/core/util/deadline';
import type { RefusalReason } from '../errors.js';
import {
  DONE,
  decodeHello,
  encodeAnswer,
  HELLO_BYTES,
  type Hello,
  Operation,
  REQUEST_BYTES,
  RecordReader,
  readRequest,
} from '../wire.js';

/** What one link of a peer may do. */
export interface Admission {
  readonly memory: Buffer;
  readonly isWritable: boolean;
  notify(number: number, value: number): void;
  /** Resolves once nothing that came by that link of the same peer can change a byte. */
  fence(link: number): Promise<unknown>;
}

/** Serves one link, which has `timeout` milliseconds to show a secret. */
export function serve(stream: Duplex, timeout: number, admit: (hello: Hello) => Admission | RefusalReason): void {
  const record = new RecordReader(HELLO_BYTES);
  const cancelDeadline = startDeadline(timeout, () => stream.destroy());
  let responder: Responder | undefined;
  stream.once('close', cancelDeadline).on('data', (chunk: Buffer) => {
    if (responder) return responder.take(chunk);
    const end = stream.writable ? record.take(chunk, 0) : undefined;
    if (end === undefined) return;
    const hello = decodeHello(record.bytes);
    if (!hello || end < chunk.length) return void stream.destroy();
    const outcome = admit(hello);
    if ('code' in outcome) return void stream.end(encodeAnswer(outcome));
    cancelDeadline();
    stream.write(encodeAnswer({ size: outcome.memory.length, isWritable: outcome.isWritable }));
    responder = new Responder(stream, outcome);
  });
  stream.resume();
}

/** Does what a device would: serves requests in order, and ends the connection at one that the region does not allow. */
class Responder {
  readonly #stream: Duplex;
  readonly #region: Admission;
  readonly #request = new RecordReader(REQUEST_BYTES);
  /** The rest of the write that is arriving. */
  #position = 0;
  #remaining = 0;
  #isFencing = false;

  constructor(stream: Duplex, region: Admission) {
    this.#stream = stream;
    this.#region = region;
    stream.on('drain', () => stream.resume());
  }

  take(chunk: Buffer): void {
    const stream = this.#stream;
    stream.cork();
    for (let at = 0; at < chunk.length && !stream.destroyed; ) {
      if (this.#remaining > 0) {
        at = this.#place(chunk, at);
      } else if (stream.writableNeedDrain || this.#isFencing) {
        stream.pause().unshift(chunk.subarray(at));
        break;
      } else {
        const end = this.#request.take(chunk, at);
        if (end === undefined) break;
        this.#begin();
        at = end;
      }
    }
    stream.uncork();
  }

  #begin(): void {
    const { memory, isWritable } = this.#region;
    const { operation, position, length } = readRequest(this.#request.bytes);
    const fits = length > 0 && length <= MAX_TRANSFER_BYTES && position + length <= memory.length;
    if (fits && operation === Operation.read) {
      this.#stream.write(memory.subarray(position, position + length));
    } else if (fits && operation === Operation.write && isWritable) {
      this.#position = position;
      this.#remaining = length;
    } else if (operation === Operation.notify && isWritable) {
      this.#region.notify(position, length);
      this.#stream.write(DONE);
    } else if (operation === Operation.fence) {
      this.#isFencing = true;
      void this.#region.fence(position).then(() => {
        this.#isFencing = false;
        if (this.#stream.writable) this.#stream.resume().write(DONE);
      });
    } else {
      this.#stream.destroy();
    }
  }

  #place(chunk: Buffer, at: number): number {
    const count = chunk.copy(this.#region.memory, this.#position, at, Math.min(chunk.length, at + this.#remaining));
    this.#position += count;
    this.#remaining -= count;
    if (this.#remaining === 0) this.#stream.write(DONE);
    return at + count;
  }
}
