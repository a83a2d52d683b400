import type { Connection } from '@verbline/core';
import { type Carrier, closedError, Queue, type Transfer, untilAborted } from '@verbline/core/internal';
import { brokenProtocol, connectionFailed, ownerLeft, type Peer } from '../errors.js';
import {
  ANSWER_BYTES,
  decodeAnswer,
  encodeHello,
  KEEPALIVE_MILLISECONDS,
  MAX_PIECE_BYTES,
  REQUEST_BYTES,
  RecordReader,
  type RegionInfo,
  WRITTEN,
  writeRequest,
} from './wire.js';

/** What may be asked for and not yet answered. */
const MAX_PIECES = 256;
const MAX_BYTES = 16 * MAX_PIECE_BYTES;

interface Piece {
  readonly transfer: Transfer;
  offset: number;
  length: number;
}

/** Shows the secret, and gives the carrier once the owner has answered. */
export function openFramed(connection: Connection, owner: Peer, secret: Buffer, signal: AbortSignal): Promise<Carrier> {
  const answer = new RecordReader(ANSWER_BYTES);
  const opening = new Promise<Carrier>((resolve, reject) => {
    let carrier: FramedCarrier | undefined;
    connection.on('error', (error) => reject(connectionFailed(owner, error)));
    connection.on('end', () => connection.destroy(ownerLeft(owner)));
    connection.on('close', () => reject(closedError('transport')));
    connection.on('data', (chunk: Buffer) => {
      if (carrier) return carrier.take(chunk);
      try {
        const end = answer.take(chunk, 0);
        if (end === undefined) return;
        if (end < chunk.length) throw brokenProtocol('it answered with something else');
        carrier = new FramedCarrier(connection, decodeAnswer(answer.bytes));
        resolve(carrier);
      } catch (error) {
        connection.destroy(error as Error);
      }
    });
    connection.setNoDelay(true).setKeepAlive(true, KEEPALIVE_MILLISECONDS).write(encodeHello(secret));
  });
  return untilAborted(opening, signal);
}

/** Copies both ways, so that the connection never holds a caller's buffer, and any call can be given up at once. */
class FramedCarrier implements Carrier {
  readonly size: number;
  readonly isWritable: boolean;
  readonly #connection: Connection;
  readonly #waiting = new Queue<Transfer>();
  /** How much of the first waiting transfer has been asked for. */
  #offset = 0;
  readonly #unanswered = new Queue<Piece>();
  #unansweredBytes = 0;
  #isScheduled = false;

  constructor(connection: Connection, { size, isWritable }: RegionInfo) {
    this.size = size;
    this.isWritable = isWritable;
    this.#connection = connection;
  }

  start(transfer: Transfer): void {
    this.#waiting.push(transfer);
    this.#schedule();
  }

  take(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; ) {
      const piece = this.#unanswered.length > 0 ? this.#unanswered.at(0) : undefined;
      if (!piece || (piece.transfer.isWrite && chunk[at] !== WRITTEN[0])) {
        this.#connection.destroy(brokenProtocol('it sent a reply that was not asked for'));
        return;
      }
      const { transfer } = piece;
      const count = transfer.isWrite ? piece.length : Math.min(piece.length, chunk.length - at);
      if (!transfer.isWrite) transfer.copyFrom(chunk, at, piece.offset, count);
      at += transfer.isWrite ? WRITTEN.length : count;
      piece.offset += count;
      piece.length -= count;
      this.#unansweredBytes -= count;
      if (piece.length === 0) this.#unanswered.shift();
      transfer.advance(count);
    }
    if (this.#waiting.length > 0) this.#schedule();
  }

  #schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    process.nextTick(this.#send);
  }

  /** The calls of one turn share a write. */
  readonly #send = (): void => {
    this.#isScheduled = false;
    const pieces = this.#nextPieces();
    if (pieces.length === 0 || !this.#connection.writable) return;
    const payload = pieces.reduce((sum, { transfer, length }) => sum + (transfer.isWrite ? length : 0), 0);
    const frames = Buffer.allocUnsafe(pieces.length * REQUEST_BYTES + payload);
    let at = 0;
    for (const { transfer, offset, length } of pieces) {
      writeRequest(frames, at, transfer.isWrite, transfer.position + offset, length);
      at += REQUEST_BYTES;
      if (!transfer.isWrite) continue;
      transfer.copyTo(frames, at, offset, length);
      at += length;
    }
    this.#connection.write(frames);
  };

  #nextPieces(): Piece[] {
    const pieces: Piece[] = [];
    while (this.#waiting.length > 0 && this.#unanswered.length < MAX_PIECES && this.#unansweredBytes < MAX_BYTES) {
      const transfer = this.#waiting.at(0);
      const isWanted = transfer.isWanted();
      if (isWanted) {
        const piece = {
          transfer,
          offset: this.#offset,
          length: Math.min(MAX_PIECE_BYTES, transfer.length - this.#offset),
        };
        pieces.push(piece);
        this.#unanswered.push(piece);
        this.#unansweredBytes += piece.length;
        this.#offset += piece.length;
      }
      if (isWanted && this.#offset < transfer.length) continue;
      this.#waiting.shift();
      this.#offset = 0;
    }
    return pieces;
  }
}
