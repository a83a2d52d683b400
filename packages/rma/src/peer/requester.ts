import type { Duplex } from 'node:stream';
import type { Connection } from '@verbline/core/api/contract';
import type { Carrier, Transfer } from '@verbline/core/backend/one-sided';
import { type HostPort, remoteOf } from '@verbline/core/util/address';
import { closedError } from '@verbline/core/util/errors';
import { Queue } from '@verbline/core/util/queue';
import { brokenProtocol, connectionFailed, ownerLeft } from '../errors.js';
import {
  ANSWER_BYTES,
  DONE,
  decodeAnswer,
  Operation,
  REQUEST_BYTES,
  RecordReader,
  type RegionInfo,
  type Request,
  streamOf,
  writeRequest,
} from '../wire.js';

interface Pending extends Request {
  readonly transfer?: Transfer;
  readonly onAnswer?: () => void;
}

/** Sends requests to a region's owner. It copies both ways, so that the stream never holds a caller's buffer. */
export class Requester implements Carrier {
  readonly owner: HostPort;
  /** Ticks for which it has waited with no answer. */
  quietTicks = 0;
  protected readonly unanswered = new Queue<Pending>();
  readonly #stream: Duplex;
  #unsent: Pending[] = [];
  /** How much of the oldest read's reply has come. */
  #offset = 0;

  constructor(connection: Connection) {
    this.owner = remoteOf(connection);
    this.#stream = streamOf(connection);
  }

  open(hello: Buffer): Promise<RegionInfo> {
    const stream = this.#stream;
    let answer: RecordReader | undefined = new RecordReader(ANSWER_BYTES);
    return new Promise((resolve, reject) => {
      stream.on('error', (error) => reject(connectionFailed(this.owner, error)));
      stream.on('end', () => stream.destroy(ownerLeft(this.owner)));
      stream.on('close', () => reject(closedError('transport')));
      stream.on('data', (chunk: Buffer) => {
        if (!answer) return this.#take(chunk);
        try {
          const end = answer.take(chunk, 0);
          if (end === undefined) return;
          if (end < chunk.length) throw brokenProtocol('it answered with something else');
          resolve(decodeAnswer(answer.bytes));
          answer = undefined;
        } catch (error) {
          stream.destroy(error as Error);
        }
      });
      stream.resume().write(hello);
    });
  }

  start(transfer: Transfer): void {
    const { isWrite, position, length } = transfer;
    this.ask({ operation: isWrite ? Operation.write : Operation.read, position, length, transfer });
  }

  /** The requests of one turn share a write, which is made in the next tick. */
  ask(request: Pending): void {
    if (this.#unsent.push(request) === 1) process.nextTick(this.#send);
  }

  readonly #send = (): void => {
    const requests = this.#unsent;
    this.#unsent = [];
    const payload = requests.reduce((sum, { transfer }) => sum + (transfer?.isWrite ? transfer.length : 0), 0);
    const frames = Buffer.allocUnsafe(requests.length * REQUEST_BYTES + payload);
    let at = 0;
    for (const request of requests) {
      const { transfer, length } = request;
      if (transfer?.isWanted() === false) {
        transfer.advance(length);
        continue;
      }
      this.unanswered.push(request);
      at = writeRequest(frames, at, request);
      if (transfer?.isWrite) at += Buffer.prototype.copy.call(transfer.buffer, frames, at, 0, length);
    }
    if (at > 0 && this.#stream.writable) this.#stream.write(frames.subarray(0, at));
  };

  #take(chunk: Buffer): void {
    this.quietTicks = 0;
    for (let at = 0; at < chunk.length; ) {
      const request = this.unanswered.length > 0 ? this.unanswered.at(0) : undefined;
      if (request?.transfer?.isWrite === false) {
        const count = Math.min(request.length - this.#offset, chunk.length - at);
        if (request.transfer.isWanted()) chunk.copy(request.transfer.buffer, this.#offset, at, at + count);
        at += count;
        this.#offset = (this.#offset + count) % request.length;
        if (this.#offset === 0) this.unanswered.shift();
        request.transfer.advance(count);
      } else if (request && chunk[at++] === DONE[0]) {
        this.unanswered.shift();
        request.transfer?.advance(request.length);
        request.onAnswer?.();
      } else {
        this.#stream.destroy(brokenProtocol('it sent a reply that was not asked for'));
        return;
      }
    }
  }
}
