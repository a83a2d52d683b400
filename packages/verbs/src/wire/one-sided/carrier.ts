import type { RdmaCounts } from '@verbline/core/api/stats';
import type { Carrier, Transfer } from '@verbline/core/backend/one-sided';
import { Queue } from '@verbline/core/util/queue';
import type { Region, RemoteByte, Slot } from '../../device/device.js';
import { INLINE, MIN_SLOT_BYTES, READ, SIGNALLED, WRITE } from '../../device/device.js';
import type { MemoryAccount } from '../../memory/account.js';
import { type Queues, WR_NUMBER, WrKind } from '../../protocol/protocol.js';

/** A dialer's own memory: a share of the first half for each small piece, and a slot for when the pool has none. */
export const DIALER_MEMORY_BYTES = 2 * MIN_SLOT_BYTES;
export const MAX_DIALER_DEPTH = 256;

/** Where a READ's target must be opened to the owner, a smaller one is copied sooner than that is done and undone. */
const OPEN_FROM_BYTES = 64 * 1024;
/** Completions within a batch let its first calls resolve, and the queue fill again, while the rest is on the wire. */
const SIGNAL_AFTER_BYTES = 128 * 1024;

const { copy } = Buffer.prototype;

export interface CarrierOptions {
  /** The largest piece that is copied. */
  slotBytes: number;
  /** Whether a WRITE completes before its bytes have arrived, so that a READ must follow it. */
  needsRead: boolean;
  /** Whether the target of a READ must allow remote writes. */
  opensTargets: boolean;
  requestFlush(): void;
}

/** One READ or WRITE. */
class Piece {
  transfer: Transfer | undefined;
  offset = 0;
  length = 0;
  /** Where its bytes are copied. Absent if `region` is the caller's buffer. */
  slot: Slot | undefined;
  region: Region | undefined;

  constructor(
    readonly index: number,
    readonly ownSlot: Slot,
  ) {}
}

/** Posts transfers as RDMA READs and WRITEs, in order. One that is copied is cut to fit its slots. */
export class RdmaCarrier implements Carrier {
  /** A ring, of which `#posted` are in use from `#oldest` on. */
  readonly #pieces: Piece[];
  #oldest = 0;
  #posted = 0;
  readonly #spareSlot: Slot;
  readonly #waiting = new Queue<Transfer>();
  /** How much of the first waiting transfer has been posted. */
  #offset = 0;

  constructor(
    readonly region: RemoteByte,
    readonly queues: Queues,
    readonly memory: MemoryAccount,
    readonly counts: RdmaCounts,
    readonly options: CarrierOptions,
  ) {
    const ownSlot = (offset: number, size: number): Slot => ({ region: queues.memory, offset, size, block: undefined });
    const share = Math.floor(MIN_SLOT_BYTES / queues.depth);
    // One entry is left for the keepalive, and one for each READ that may have to follow a WRITE.
    const length = (queues.depth - 1) >> (options.needsRead ? 1 : 0);
    this.#pieces = Array.from({ length }, (_, index) => new Piece(index, ownSlot(index * share, share)));
    this.#spareSlot = ownSlot(MIN_SLOT_BYTES, MIN_SLOT_BYTES);
  }

  start(transfer: Transfer): void {
    this.#waiting.push(transfer);
    this.options.requestFlush();
  }

  /** A piece is posted once the next is ready, since the last must be signalled. */
  flush(): void {
    const waiting = this.#waiting;
    let last: Piece | undefined;
    let unsignalled = 0;
    while (waiting.length > 0 && this.#posted < this.#pieces.length) {
      const transfer = waiting.at(0);
      if (transfer.isWanted()) {
        const piece = this.#prepare(transfer);
        if (!piece) break;
        if (last) this.#post(last, unsignalled >= SIGNAL_AFTER_BYTES);
        unsignalled = (unsignalled >= SIGNAL_AFTER_BYTES ? 0 : unsignalled) + Math.max(piece.length, MIN_SLOT_BYTES);
        last = piece;
        if (this.#offset < transfer.length) continue;
      } else transfer.advance(transfer.length - this.#offset);
      waiting.shift();
      this.#offset = 0;
    }
    if (last) this.#post(last, true);
  }

  /** A completion stands for the pieces before it too. */
  complete(wrId: number): void {
    for (let index = -1; index !== (wrId & WR_NUMBER); ) {
      index = this.#oldest;
      const { transfer, offset, length, slot } = this.#pieces[index] as Piece & { transfer: Transfer };
      if (slot && !transfer.isWrite && transfer.isWanted())
        slot.region.bytes.copy(transfer.buffer, offset, slot.offset, slot.offset + length);
      this.#retire();
      transfer.advance(length);
    }
  }

  uses(region: Region): boolean {
    return this.#pieces.some((piece) => piece.region === region);
  }

  /** Not an empty READ, which siw answers with a stale length if it is busy. No piece has the last bytes of the shares. */
  readOneByte(wrId: number, at = MIN_SLOT_BYTES - 1): void {
    const { device, qp, memory } = this.queues;
    device.queueTransfer(qp, wrId, READ | SIGNALLED, memory, at, 1, this.region.key, this.region.address);
  }

  /** After the queue pair is destroyed. */
  release(): void {
    while (this.#posted > 0) this.#retire();
    this.#waiting.clear();
  }

  /** Gives nothing if it must wait for a slot. */
  #prepare(transfer: Transfer): Piece | undefined {
    const piece = this.#pieces[(this.#oldest + this.#posted) % this.#pieces.length] as Piece;
    const { isWrite, buffer } = transfer;
    const offset = this.#offset;
    const rest = transfer.length - offset;
    const direct = offset === 0 ? this.#regionFor(transfer) : undefined;
    const slot = direct ? undefined : this.#slotFor(piece, rest);
    if (!direct && !slot) return undefined;
    const length = slot ? Math.min(rest, slot.size) : rest;
    if (!slot) transfer.lend();
    else if (isWrite) copy.call(buffer, slot.region.bytes, slot.offset, offset, offset + length);
    piece.transfer = transfer;
    piece.offset = offset;
    piece.length = length;
    piece.slot = slot;
    piece.region = slot?.region ?? direct;
    this.#posted++;
    this.#offset += length;
    const { counts } = this;
    if (isWrite && slot) counts.copiedBytesOut += length;
    else if (isWrite) counts.zeroCopyBytesOut += length;
    else if (slot) counts.copiedBytesIn += length;
    else counts.zeroCopyBytesIn += length;
    return piece;
  }

  #post({ transfer, index, offset, length, slot, region }: Piece, mustComplete: boolean): void {
    const { isWrite, buffer, position } = transfer as Transfer;
    const { device, qp, inline } = this.queues;
    const isSignalled = mustComplete && !(isWrite && this.options.needsRead);
    const wrId = isSignalled ? WrKind.read | index : WrKind.unsignalledSend;
    const flags = (isWrite ? WRITE | (length <= inline ? INLINE : 0) : READ) | (isSignalled ? SIGNALLED : 0);
    const at = slot ? slot.offset : buffer.byteOffset;
    const { key, address } = this.region;
    device.queueTransfer(qp, wrId, flags, region as Region, at, length, key, address + position + offset);
    // The owner's device answers a READ only after it has placed the WRITEs before it.
    if (mustComplete && !isSignalled) this.readOneByte(WrKind.read | index, MIN_SLOT_BYTES / 2 + index);
  }

  #regionFor({ isWrite, buffer, length }: Transfer): Region | undefined {
    const { domain } = this.memory;
    if (isWrite || !this.options.opensTargets) return domain.regionOf(buffer);
    return length < OPEN_FROM_BYTES ? undefined : domain.openTarget(buffer);
  }

  #slotFor(piece: Piece, length: number): Slot | undefined {
    if (length <= piece.ownSlot.size) return piece.ownSlot;
    const wanted = Math.max(MIN_SLOT_BYTES, Math.min(length, this.options.slotBytes));
    return (
      this.memory.takeSend(2 ** (32 - Math.clz32(wanted - 1))) ?? (this.#posted === 0 ? this.#spareSlot : undefined)
    );
  }

  #retire(): void {
    const piece = this.#pieces[this.#oldest] as Piece;
    const { transfer, slot, region } = piece as Piece & { transfer: Transfer };
    piece.transfer = piece.slot = piece.region = undefined;
    this.#oldest = (this.#oldest + 1) % this.#pieces.length;
    this.#posted--;
    if (slot?.block) this.memory.giveSend(slot);
    if (slot) return;
    if (this.options.opensTargets && !transfer.isWrite) region?.release();
    transfer.takeBack();
  }
}
