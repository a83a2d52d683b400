import type { Duplex } from 'node:stream';
import type { Connection } from '@verbline/core/api/contract';
import { type Carrier, MAX_TRANSFER_BYTES, ONE_SIDED, type OneSidedConnection } from '@verbline/core/backend/one-sided';
import { type HostPort, remoteOf } from '@verbline/core/util/address';
import { closedError } from '@verbline/core/util/errors';
import { Queue } from '@verbline/core/util/queue';
import { brokenProtocol, connectionFailed, ownerLeft } from '../errors.js';
import * as wire from '../wire.js';
import type { Call, Part } from './call.js';

/** What may be in flight: so many parts, and the bytes of so many of the largest. */
const MAX_PARTS = 1024;
const WINDOW_PARTS = 16;

interface Pending extends wire.Request {
  readonly transfer?: Part;
  readonly onAnswer?: () => void;
}

/**
 * One connection to a region, and the parts that it has in flight. Where nothing else can carry them, it sends them to
 * the owner as requests. It then copies both ways, so that the stream never holds a caller's buffer.
 */
export class Link implements Carrier {
  readonly owner: HostPort;
  /** Resolves to the reason, once no device uses a buffer for it. */
  readonly closed: Promise<Error>;
  /** In the order assigned. The first has not finished. */
  readonly parts = new Queue<Part>();
  /** Bytes in flight. */
  load = 0;
  /** Smaller parts keep a copy, or several links, busy. */
  partBytes = MAX_TRANSFER_BYTES / 4;
  /** Anything but the link itself goes on while the owner is busy. */
  carrier: Carrier;
  /** Ticks for which it has waited with no answer. */
  quietTicks = 0;
  onFinished: (part: Part) => void = () => {};
  readonly #stream: Duplex;
  #unsent: Pending[] = [];
  readonly #unanswered = new Queue<Pending>();
  /** How much of the oldest read's reply has come. */
  #offset = 0;

  constructor(
    readonly connection: Connection & OneSidedConnection,
    readonly id: number,
    readonly totals: { bytes: number },
  ) {
    this.owner = remoteOf(connection);
    this.#stream = wire.streamOf(connection);
    this.carrier = connection[ONE_SIDED]?.carrier ?? this;
    this.closed = wire
      .whenClosed(connection)
      .then(() => (connection.errored ? connectionFailed(this.owner, connection.errored) : closedError('transport')));
  }

  get isWaiting(): boolean {
    return this.load > 0 || this.#unanswered.length > 0;
  }

  get hasRoom(): boolean {
    return this.parts.length < MAX_PARTS && this.load < WINDOW_PARTS * this.partBytes;
  }

  async open(hello: Buffer): Promise<wire.RegionInfo> {
    const stream = this.#stream;
    const answer = new Promise<Buffer>((resolve, reject) => {
      stream.on('error', (error) => reject(connectionFailed(this.owner, error)));
      stream.on('end', () => stream.destroy(ownerLeft(this.owner)));
      stream.on('close', () => reject(closedError('transport')));
      wire.onOpening(stream, wire.ANSWER_BYTES, (bytes) => {
        stream.on('data', (chunk: Buffer) => this.#take(chunk));
        resolve(bytes);
      });
    });
    stream.write(hello);
    return wire.decodeAnswer(await answer);
  }

  has(call: Call): boolean {
    for (let index = 0; index < this.parts.length; index++) if (this.parts.at(index).call === call) return true;
    return false;
  }

  assign(part: Part): void {
    part.link = this;
    part.left = part.length;
    this.load += part.length;
    this.parts.push(part);
    this.carrier.start(part);
  }

  advanced(part: Part, length: number): void {
    const { parts } = this;
    this.load -= length;
    this.quietTicks = 0;
    if (part.left > 0) return;
    if (!part.call.error) this.totals.bytes += part.length;
    while (parts.length > 0 && parts.at(0).left === 0) parts.shift();
    this.onFinished(part);
  }

  /** A reset keeps the kernel from sending writes later. */
  destroy(): void {
    if (this.load > 0 && !this.connection.destroyed) this.connection.resetAndDestroy();
    else this.connection.destroy();
  }

  start(transfer: Part): void {
    const { isWrite, position, length } = transfer;
    this.ask({ operation: isWrite ? wire.Operation.write : wire.Operation.read, position, length, transfer });
  }

  /** The requests of one turn share a write, which is made in the next tick. */
  ask(request: Pending): void {
    if (this.#unsent.push(request) === 1) process.nextTick(this.#send);
  }

  readonly #send = (): void => {
    const requests = this.#unsent;
    this.#unsent = [];
    const payload = requests.reduce((sum, { transfer }) => sum + (transfer?.isWrite ? transfer.length : 0), 0);
    const frames = Buffer.allocUnsafe(requests.length * wire.REQUEST_BYTES + payload);
    let at = 0;
    for (const request of requests) {
      const { transfer, length } = request;
      if (transfer?.isWanted() === false) {
        transfer.advance(length);
        continue;
      }
      this.#unanswered.push(request);
      at = wire.writeRequest(frames, at, request);
      if (transfer?.isWrite) at += Buffer.prototype.copy.call(transfer.buffer, frames, at, 0, length);
    }
    if (at > 0 && this.#stream.writable) this.#stream.write(frames.subarray(0, at));
  };

  #take(chunk: Buffer): void {
    this.quietTicks = 0;
    for (let at = 0; at < chunk.length; ) {
      const request = this.#unanswered.length > 0 ? this.#unanswered.at(0) : undefined;
      if (request?.transfer?.isWrite === false) {
        const count = Math.min(request.length - this.#offset, chunk.length - at);
        if (request.transfer.isWanted()) chunk.copy(request.transfer.buffer, this.#offset, at, at + count);
        at += count;
        this.#offset = (this.#offset + count) % request.length;
        if (this.#offset === 0) this.#unanswered.shift();
        request.transfer.advance(count);
      } else if (request && chunk[at++] === wire.DONE[0]) {
        this.#unanswered.shift();
        request.transfer?.advance(request.length);
        request.onAnswer?.();
      } else {
        this.#stream.destroy(brokenProtocol('it sent a reply that was not asked for'));
        return;
      }
    }
  }
}
