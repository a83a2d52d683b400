import type { RdmaCounts } from '@verbline/core';
import type { Region, Slot } from '../../device/device.js';
import type { Credits } from './credits.js';
import { Field, Flag, HEADER_BYTES, Type } from './message.js';
import type { SendQueue } from './send-queue.js';

const MAX_DIRECT_COUNT = 255;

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

  get hasCredit(): boolean {
    return this.hasCredits(1);
  }

  /** The last credit is kept for a message that grants some back; otherwise both ends could wait for ever. */
  hasCredits(count: number): boolean {
    return this.#credits.count > count;
  }

  /** Copies all of a chunk if one message has room for it. Otherwise `copy` must follow. */
  append(chunk: Buffer, length: number): boolean {
    if ((this.#space === 0 && !this.#beginData()) || length > this.#space) return false;
    const slot = this.#slot as Slot;
    slot.region.bytes.set(chunk, slot.offset + this.#length);
    this.#length += length;
    this.#space -= length;
    this.#counts.copiedBytesOut += length;
    return true;
  }

  /** Copies as much of `chunk` from `start` to `end` as can be sent now, and says how many bytes that was. */
  copy(chunk: Buffer, start: number, end: number): number {
    let at = start;
    while (at < end && (this.#space > 0 || this.#beginData())) {
      const slot = this.#slot as Slot;
      const length = Math.min(this.#space, end - at);
      chunk.copy(slot.region.bytes, slot.offset + this.#length, at, at + length);
      this.#length += length;
      this.#space -= length;
      at += length;
    }
    this.#counts.copiedBytesOut += at - start;
    return at - start;
  }

  /** Sends as much of a registered range as it can, with no copy, behind a header that announces those SENDs. */
  sendDirect(region: Region, offset: number, length: number): number {
    const headers = this.isOpen ? 0 : 1;
    if (!this.#checkCredits(headers + 1)) return 0;
    if (!this.#queue.hasRoomForData(headers + 1)) return 0;
    const slot = this.#slot ?? this.#begin(Type.creditUpdate, HEADER_BYTES, false);
    if (!slot) return 0;
    let [count, bytes] = [0, 0];
    while (
      bytes < length &&
      count < MAX_DIRECT_COUNT &&
      this.hasCredits(count + 1) &&
      this.#queue.hasRoomForData(count + 1)
    ) {
      bytes += this.#credits.sizeAt(count++);
    }
    // The peer grows its window only on a header that says so.
    if (bytes < length && !this.hasCredits(count + 1)) this.#stalled = true;
    bytes = Math.min(bytes, length);
    slot.region.bytes[slot.offset + Field.directCount] = count;
    this.post(false);
    for (let at = 0; at < bytes; ) {
      const size = Math.min(this.#credits.sizeAt(0), bytes - at);
      this.#credits.spend();
      this.#queue.sendDirect(region, offset + at, size, at + size === bytes);
      at += size;
    }
    this.#counts.zeroCopyBytesOut += bytes;
    return bytes;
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

  #checkCredits(count: number): boolean {
    const lacks = this.#credits.count <= count;
    if (lacks && !this.#waitsForCredit) {
      this.#stalled = true;
      this.#counts.creditStalls++;
    }
    this.#waitsForCredit = lacks;
    return !lacks;
  }

  #beginData(): boolean {
    if (!this.#checkCredits(1)) return false;
    const size = this.#credits.sizeAt(0);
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
    if (this.#slot) this.post(false);
    this.#credits.spend();
    const { region, offset } = slot;
    region.bytes[offset + Field.type] = type;
    region.bytes[offset + Field.directCount] = 0;
    this.#slot = slot;
    this.#length = HEADER_BYTES;
    return slot;
  }
}
