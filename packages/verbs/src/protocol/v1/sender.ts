import { type RdmaCounts, VerblineError } from '@verbline/core';
import { Queue } from '@verbline/core/internal';
import type { ExposedRegion } from '../../device/device.js';
import { protocolError } from '../../device/errors.js';
import type { SharedMemory } from '../protocol.js';
import { ADVERTISEMENT_BYTES, HEADER_BYTES, type NegotiatedLimits, Type } from './message.js';
import type { MessageBuilder } from './message-builder.js';

/** The writes in progress: copied into SENDs, or from the threshold up advertised for the peer to READ, in pieces. */
export class Sender {
  /** Bytes that were handed to the device or read by the peer, modulo 2^32. */
  sent = 0;
  /** The peer's reader is behind. */
  peerIsFull = false;
  readonly #builder: MessageBuilder;
  readonly #memory: SharedMemory;
  readonly #limits: NegotiatedLimits;
  readonly #counts: RdmaCounts;
  readonly #threshold: number;
  readonly #writes = new Queue<Buffer>();
  /** As they were when written, since a buffer can be transferred away. */
  readonly #lengths = new Queue<number>();
  /** Bytes of the oldest write that are done with. */
  #offset = 0;
  /** The open advertisements, which cover the next `#advertisedBytes`. */
  readonly #advertised = new Queue<ExposedRegion>();
  #advertisedBytes = 0;
  /** So many of the next bytes go by copy, whatever the size of their write. */
  #copyBytes = 0;

  constructor(
    builder: MessageBuilder,
    memory: SharedMemory,
    limits: NegotiatedLimits,
    counts: RdmaCounts,
    threshold: number,
  ) {
    this.#builder = builder;
    this.#memory = memory;
    this.#limits = limits;
    this.#counts = counts;
    this.#threshold = threshold;
  }

  /** Whether the peer may still be reading a buffer of the program's. */
  get isExposed(): boolean {
    return this.#advertised.length > 0;
  }

  get pending(): number {
    return this.#writes.length;
  }

  write(chunk: Buffer): void {
    if (chunk.length === 0 && !isDetached(chunk)) return;
    this.#writes.push(chunk);
    // A detached buffer looks empty, and skipping it would leave a gap.
    this.#lengths.push(chunk.length || 1);
  }

  advance(): void {
    while (this.#writes.length > 0 && !this.peerIsFull) {
      const chunk = this.#chunkAt(0);
      if (this.#copyBytes === 0 && this.#goesByRead(chunk)) {
        if (!this.#advertise()) return;
      } else if (this.isExposed || !this.#copy(chunk)) {
        return;
      }
    }
  }

  /** Advertisements are answered in order, and after one is rejected so are all until data has been sent. */
  answered(completed: number, rejected: number): void {
    if (completed + rejected > this.#advertised.length || (completed > 0 && this.#copyBytes > 0)) {
      throw protocolError('it answered an advertisement that was not open');
    }
    for (let index = 0; index < completed + rejected; index++) {
      const region = this.#advertised.shift();
      region.release();
      this.#advertisedBytes -= region.length;
      if (index < completed) {
        this.#counts.zeroCopyBytesOut += region.length;
        this.#moveOn(region.length);
      } else {
        this.#counts.zeroCopyFallbacks++;
        this.#copyBytes += region.length;
      }
    }
  }

  /** Lets go of the writes. Open advertisements keep their own hold on them. */
  drop(): void {
    this.#writes.clear();
    this.#lengths.clear();
  }

  /** After the queue pair is destroyed. */
  release(): void {
    while (this.isExposed) this.#advertised.shift().release();
  }

  #chunkAt(index: number): Buffer {
    const chunk = this.#writes.at(index);
    if (chunk.length !== this.#lengths.at(index)) throw transferredAway();
    return chunk;
  }

  #goesByRead({ length }: Buffer): boolean {
    return length >= this.#threshold && this.#limits.readBytes > 0;
  }

  #moveOn(bytes: number): void {
    this.sent = (this.sent + bytes) | 0;
    this.#offset += bytes;
    if (this.#writes.length === 0 || this.#offset < this.#lengths.at(0)) return;
    this.#offset = 0;
    this.#writes.shift();
    this.#lengths.shift();
  }

  /** Says whether it got as far as it meant to. */
  #copy(chunk: Buffer): boolean {
    const start = this.#offset;
    const end = this.#copyBytes > 0 ? Math.min(chunk.length, start + this.#copyBytes) : chunk.length;
    const reached = this.#builder.copy(chunk, start, end);
    if (this.#copyBytes > 0) this.#copyBytes -= reached - start;
    this.#moveOn(reached - start);
    return reached === end;
  }

  /** Advertises the next piece, or marks it to be copied if it cannot be registered. Says whether it did either. */
  #advertise(): boolean {
    const { advertisements, readBytes } = this.#limits;
    if (this.#advertised.length >= advertisements || !this.#builder.hasCredit) return false;
    let [index, start] = [0, this.#offset + this.#advertisedBytes];
    while (index < this.#writes.length && start >= this.#lengths.at(index)) start -= this.#lengths.at(index++);
    if (index === this.#writes.length || !this.#goesByRead(this.#chunkAt(index))) return false;
    const left = this.#lengths.at(index) - start;
    const piece = this.#writes.at(index).subarray(start, start + Math.ceil(left / Math.ceil(left / readBytes)));
    const region = this.#memory.expose(piece);
    if (!region) {
      if (this.isExposed) return false;
      this.#counts.zeroCopyFallbacks++;
      this.#copyBytes = piece.length;
      return true;
    }
    const slot = this.#builder.control(Type.advertisement, ADVERTISEMENT_BYTES);
    if (!slot) {
      region.release();
      return false;
    }
    const at = slot.offset + HEADER_BYTES;
    slot.region.bytes.writeBigUInt64LE(region.address, at);
    slot.region.bytes.writeUInt32LE(region.key, at + 8);
    slot.region.bytes.writeUInt32LE(region.length, at + 12);
    this.#advertised.push(region);
    this.#advertisedBytes += region.length;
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
