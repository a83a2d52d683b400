import { VerblineError } from '@verbline/core';
import type { ExposedRegion } from '../device.js';
import { protocolError } from '../failures.js';
import type { Composer } from './composer.js';
import type { Link } from './link.js';
import { HEADER_BYTES, OFFER_BYTES, Type } from './message.js';

const EMPTY: Buffer = Buffer.alloc(0);

/** The write in progress: copied into SENDs, or from the threshold up offered to the peer to READ, piece by piece. */
export class Outbox {
  /** Bytes that were handed to the device or taken by the peer, modulo 2^32. */
  sent = 0;
  /** The peer's reader is behind. */
  peerIsFull = false;
  readonly #link: Link;
  readonly #composer: Composer;
  readonly #offers: ExposedRegion[] = [];
  #chunk = EMPTY;
  #length = 0;
  /** Bytes before this place are done with. */
  #done = 0;
  #offeredTo = 0;
  /** Bytes up to this place go by copy. */
  #copyTo = 0;

  constructor(link: Link, composer: Composer) {
    this.#link = link;
    this.#composer = composer;
  }

  /** Whether the peer may still be reading the program's buffer. */
  get isExposed(): boolean {
    return this.#offers.length > 0;
  }

  get isDone(): boolean {
    return this.#done >= this.#length;
  }

  load(chunk: Buffer): void {
    const { terms, settings, engine, counts } = this.#link;
    const { length } = chunk;
    this.#chunk = chunk;
    // A detached buffer looks empty, and skipping it would leave a gap.
    this.#length = this.#copyTo = length === 0 && isDetached(chunk) ? 1 : length;
    this.#done = this.#offeredTo = 0;
    if (terms.readBytes === 0 || length < settings.ms_async_rdma_zero_copy_threshold) return;
    if (engine.device.canExpose) this.#copyTo = 0;
    else counts.zeroCopyFallbacks++;
  }

  /** Goes on with the chunk, and says whether it is done. */
  advance(): boolean {
    if (this.#chunk.length !== this.#length) throw transferredAway();
    while (this.#done < this.#length) {
      if (this.peerIsFull) return false;
      if (this.#done >= this.#copyTo && this.#offer()) continue;
      if (this.#done >= this.#copyTo || this.#offers.length > 0) return false;
      const reached = this.#composer.copy(this.#chunk, this.#done, this.#copyTo);
      this.#count(reached - this.#done);
      if (reached < this.#copyTo) return false;
    }
    this.drop();
    return true;
  }

  /** Offers are answered in order, and after one is declined so are all until data has been sent. */
  answered(taken: number, declined: number): void {
    if (taken + declined > this.#offers.length || (taken > 0 && this.#copyTo > this.#done)) {
      throw protocolError('it answered an offer that was not open');
    }
    const { counts } = this.#link;
    for (const [index, offer] of this.#offers.splice(0, taken + declined).entries()) {
      offer.release();
      if (index < taken) {
        counts.zeroCopyBytesOut += offer.length;
        this.#count(offer.length);
      } else {
        counts.zeroCopyFallbacks++;
        this.#copyTo = Math.max(this.#copyTo, this.#done) + offer.length;
      }
    }
  }

  /** Lets go of the chunk. Open offers keep their own hold on it. */
  drop(): void {
    this.#chunk = EMPTY;
    this.#length = 0;
  }

  /** After the queue pair is destroyed. */
  release(): void {
    for (const offer of this.#offers.splice(0)) offer.release();
  }

  #count(bytes: number): void {
    this.#done += bytes;
    this.sent = (this.sent + bytes) | 0;
  }

  /** Says whether it offered a piece. If the piece cannot be registered, it is marked to be copied. */
  #offer(): boolean {
    const { engine, terms, budget, counts } = this.#link;
    const start = this.#offers.length > 0 ? this.#offeredTo : this.#done;
    const left = this.#length - start;
    if (left === 0 || this.#offers.length >= terms.offers || !this.#composer.hasCredit) return false;
    const piece = this.#chunk.subarray(start, start + Math.ceil(left / Math.ceil(left / terms.readBytes)));
    let offer: ExposedRegion;
    try {
      offer = engine.pool.orAfterTrimming(() => engine.device.expose(piece, budget.readCeiling));
    } catch {
      if (this.#offers.length > 0) return false;
      counts.zeroCopyFallbacks++;
      this.#copyTo = start + piece.length;
      return false;
    }
    const slot = this.#composer.control(Type.offer, OFFER_BYTES);
    if (!slot) {
      offer.release();
      return false;
    }
    const at = slot.offset + HEADER_BYTES;
    slot.region.bytes.writeBigUInt64LE(offer.address, at);
    slot.region.bytes.writeUInt32LE(offer.key, at + 8);
    slot.region.bytes.writeUInt32LE(offer.length, at + 12);
    this.#offers.push(offer);
    this.#offeredTo = start + offer.length;
    return true;
  }
}

function isDetached(chunk: Buffer): boolean {
  try {
    new Uint8Array(chunk.buffer, 0, 0);
    return false;
  } catch {
    return true;
  }
}

function transferredAway(): VerblineError {
  return new VerblineError('ERR_INVALID_STATE', 'A buffer was transferred away or resized while it was being written', {
    hint: "A written buffer belongs to the connection until the write's callback.",
  });
}
