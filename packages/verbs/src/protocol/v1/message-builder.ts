import type { RdmaCounts } from '@verbline/core';
import type { Slot } from '../../device/device.js';
import type { Credits } from './credits.js';
import { Field, Flag, HEADER_BYTES, Type } from './message.js';
import type { SendQueue } from './send-queue.js';

/** Fills in the rest of a header with the latest state for the peer, and gives the flags that belong in it. */
export type WriteHeader = (header: Buffer, at: number) => number;

/** Builds messages. The latest stays open until the next begins or the step ends, so that small writes share it. */
export class MessageBuilder {
  /** Whether a message had to wait for an entry or a buffer. */
  lackedRoom = false;
  readonly #credits: Credits;
  readonly #queue: SendQueue;
  readonly #counts: RdmaCounts;
  readonly #writeHeader: WriteHeader;
  #slot: Slot | undefined;
  #length = 0;
  /** Bytes of data that the open message can still take. */
  #space = 0;
  #stalled = false;
  #waitsForCredit = false;

  constructor(credits: Credits, queue: SendQueue, counts: RdmaCounts, writeHeader: WriteHeader) {
    this.#credits = credits;
    this.#queue = queue;
    this.#counts = counts;
    this.#writeHeader = writeHeader;
  }

  get isOpen(): boolean {
    return this.#slot !== undefined;
  }

  /** The last credit is kept for a message that grants some back; otherwise both ends could wait for ever. */
  get hasCredit(): boolean {
    return this.#credits.count > 1;
  }

  /** Copies as much of `chunk` from `start` to `end` as can be sent now, and gives the offset that it reached. */
  copy(chunk: Buffer, start: number, end: number): number {
    let at = start;
    while (at < end && (this.#space > 0 || this.#beginData())) {
      const slot = this.#slot as Slot;
      const length = Math.min(this.#space, end - at);
      if (length === chunk.length) slot.region.bytes.set(chunk, slot.offset + this.#length);
      else chunk.copy(slot.region.bytes, slot.offset + this.#length, at, at + length);
      this.#length += length;
      this.#space -= length;
      at += length;
    }
    this.#counts.copiedBytesOut += at - start;
    return at;
  }

  /** Begins a message that is not data. The caller has checked the credit, and writes the payload into the slot. */
  control(type: number, payloadBytes: number): Slot | undefined {
    const slot = this.#begin(type, HEADER_BYTES + payloadBytes, true);
    if (slot) this.#length += payloadBytes;
    return slot;
  }

  /** Queues the open message, if there is one. */
  post(isLast: boolean): void {
    const slot = this.#slot;
    if (!slot) return;
    const { bytes } = slot.region;
    bytes[slot.offset + Field.flags] = this.#writeHeader(bytes, slot.offset) | (this.#stalled ? Flag.stalled : 0);
    this.#stalled = false;
    this.#slot = undefined;
    this.#space = 0;
    this.#queue.send(slot, this.#length, isLast);
  }

  /** After the queue pair is destroyed. */
  release(): void {
    if (this.#slot) this.#queue.giveBack(this.#slot);
    this.#slot = undefined;
    this.#space = 0;
    this.#queue.release();
  }

  #beginData(): boolean {
    if (!this.hasCredit) {
      if (!this.#waitsForCredit) {
        this.#waitsForCredit = this.#stalled = true;
        this.#counts.creditStalls++;
      }
      return false;
    }
    this.#waitsForCredit = false;
    const size = this.#credits.nextSize;
    const slot = this.#begin(Type.data, size, false);
    if (slot) this.#space = Math.min(size, slot.size) - HEADER_BYTES;
    return slot !== undefined;
  }

  #begin(type: number, size: number, forControl: boolean): Slot | undefined {
    const slot = this.#queue.reserve(size, forControl);
    if (!slot) {
      this.lackedRoom = true;
      return undefined;
    }
    this.post(false);
    this.#credits.spend();
    slot.region.bytes[slot.offset + Field.type] = type;
    slot.region.bytes[slot.offset + Field.reserved] = 0;
    this.#slot = slot;
    this.#length = HEADER_BYTES;
    return slot;
  }
}
