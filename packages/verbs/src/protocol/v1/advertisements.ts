import type { RdmaCounts } from '@verbline/core';
import { Queue } from '@verbline/core/internal';
import type { ExposedRegion } from '../../device/device.js';
import { protocolError } from '../../device/errors.js';
import type { SharedMemory } from '../protocol.js';
import { ADVERTISEMENT_BYTES, HEADER_BYTES, type NegotiatedLimits, Type } from './message.js';
import type { MessageBuilder } from './message-builder.js';

/** The pieces of our writes that the peer may READ. They are the stream's next bytes. */
export class Advertisements {
  bytes = 0;
  /** So many of the stream's next bytes must go by copy, since one end could not register them. */
  copyBytes = 0;
  readonly #builder: MessageBuilder;
  readonly #memory: SharedMemory;
  readonly #limits: NegotiatedLimits;
  readonly #counts: RdmaCounts;
  readonly #open = new Queue<ExposedRegion>();

  constructor(builder: MessageBuilder, memory: SharedMemory, limits: NegotiatedLimits, counts: RdmaCounts) {
    this.#builder = builder;
    this.#memory = memory;
    this.#limits = limits;
    this.#counts = counts;
  }

  /** Advertises a piece of `chunk` from `start` on, or marks it to be copied. Says whether it did either. */
  add(chunk: Buffer, start: number): boolean {
    const { advertisements, readBytes } = this.#limits;
    if (this.#open.length >= advertisements || !this.#builder.hasCredit) return false;
    const left = chunk.length - start;
    const piece = chunk.subarray(start, start + Math.ceil(left / Math.ceil(left / readBytes)));
    const region = this.#memory.expose(piece);
    if (!region) {
      if (this.bytes > 0) return false;
      this.#counts.zeroCopyFallbacks++;
      this.copyBytes = piece.length;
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
    this.#open.push(region);
    this.bytes += region.length;
    return true;
  }

  /** They are answered in order, and after one is rejected so are all until data has been sent. Gives the bytes read. */
  answered(completed: number, rejected: number): number {
    if (completed + rejected > this.#open.length || (completed > 0 && this.copyBytes > 0)) {
      throw protocolError('it answered an advertisement that was not open');
    }
    const read = this.#close(completed);
    this.#counts.zeroCopyBytesOut += read;
    this.#counts.zeroCopyFallbacks += rejected;
    this.copyBytes += this.#close(rejected);
    return read;
  }

  /** After the queue pair is destroyed. */
  release(): void {
    this.#close(this.#open.length);
  }

  #close(count: number): number {
    const before = this.bytes;
    for (let left = count; left > 0; left--) {
      const region = this.#open.shift();
      region.release();
      this.bytes -= region.length;
    }
    return before - this.bytes;
  }
}
