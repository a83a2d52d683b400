import type { RdmaCounts } from '@verbline/core';
import { type Carrier, Queue, type Transfer } from '@verbline/core/internal';
import { INLINE, MIN_SLOT_BYTES, READ, type Region, type Slot, WRITE } from '../../device/device.js';
import type { MemoryAccount } from '../../memory/account.js';
import { type Queues, WR_NUMBER, WrKind } from '../../protocol/protocol.js';
import type { RegionDescriptor } from './handshake.js';

/** A dialler's own memory: a share of the first half for each small piece, and a slot for when the pool has none. */
export const DIALLER_MEMORY_BYTES = 2 * MIN_SLOT_BYTES;

/** These bound how long an aborted call, or a keepalive probe, waits behind what the device already has. */
export const MAX_DIRECT_BYTES = 1024 * 1024;
const MAX_BYTES_IN_FLIGHT = 16 * MAX_DIRECT_BYTES;
/** Fences within a batch let its first writes resolve, and their callers go on, while the rest is on the wire. */
const FENCE_AFTER_BYTES = 256 * 1024;

export interface CarrierOptions {
  /** The largest piece that is copied. */
  slotBytes: number;
  /** Whether a WRITE completes before its bytes have arrived, so that a READ must follow it as a fence. */
  needsFence: boolean;
  requestFlush(): void;
}

/** One entry of the send queue. */
class Piece {
  transfer: Transfer | undefined;
  offset = 0;
  /** For a fence, the number of writes that it covers. */
  length = 0;
  /** Where its bytes are copied. Absent if the device uses the caller's buffer. */
  slot: Slot | undefined;

  constructor(
    readonly wrId: number,
    readonly ownSlot: Slot,
  ) {}
}

/** Cuts transfers into RDMA READs and WRITEs, and posts them in order as the send queue has room. */
export class RdmaCarrier implements Carrier {
  readonly region: RegionDescriptor;
  readonly #queues: Queues;
  readonly #memory: MemoryAccount;
  readonly #counts: RdmaCounts;
  readonly #options: CarrierOptions;
  readonly #pieces: Piece[];
  readonly #free: Piece[];
  readonly #spareSlot: Slot;
  readonly #waiting = new Queue<Transfer>();
  /** Of the first waiting transfer: how much has been posted, and its buffer's registration if it has one. */
  #offset = 0;
  #registered: Region | undefined;
  #bytesInFlight = 0;
  /** Writes that wait for a fence, with their lengths. The newest `#unfenced` have none yet. */
  readonly #unplaced = new Queue<Transfer>();
  readonly #unplacedLengths = new Queue<number>();
  #unfenced = 0;
  #unfencedBytes = 0;

  constructor(
    region: RegionDescriptor,
    queues: Queues,
    memory: MemoryAccount,
    counts: RdmaCounts,
    options: CarrierOptions,
  ) {
    this.region = region;
    this.#queues = queues;
    this.#memory = memory;
    this.#counts = counts;
    this.#options = options;
    const ownSlot = (offset: number, size: number): Slot => ({ region: queues.memory, offset, size, block: undefined });
    const share = Math.floor(MIN_SLOT_BYTES / queues.depth);
    // One entry is left for the keepalive.
    this.#pieces = Array.from(
      { length: queues.depth - 1 },
      (_, index) => new Piece(WrKind.read | index, ownSlot(index * share, share)),
    );
    this.#free = [...this.#pieces];
    this.#spareSlot = ownSlot(MIN_SLOT_BYTES, MIN_SLOT_BYTES);
  }

  get size(): number {
    return this.region.size;
  }

  get isWritable(): boolean {
    return this.region.isWritable;
  }

  start(transfer: Transfer): void {
    this.#waiting.push(transfer);
    this.#options.requestFlush();
  }

  flush(): void {
    const waiting = this.#waiting;
    const keptFree = this.#options.needsFence ? 1 : 0;
    while (waiting.length > 0 && this.#free.length > keptFree && this.#bytesInFlight < MAX_BYTES_IN_FLIGHT) {
      const transfer = waiting.at(0);
      if (transfer.isWanted()) {
        if (!this.#postPiece(transfer)) break;
        if (this.#unfencedBytes >= FENCE_AFTER_BYTES) this.#postFence();
        if (this.#offset < transfer.length) continue;
      }
      waiting.shift();
      this.#offset = 0;
    }
    if (this.#unfenced > 0) this.#postFence();
  }

  complete(wrId: number): void {
    const piece = this.#pieces[wrId & WR_NUMBER] as Piece;
    const { transfer, length, slot } = piece;
    if (!transfer) {
      for (let left = length; left > 0; left--) this.#unplaced.shift().advance(this.#unplacedLengths.shift());
      this.#free.push(piece);
      return;
    }
    if (!slot) transfer.takeBack();
    else if (!transfer.isWrite) transfer.copyFrom(slot.region.bytes, slot.offset, piece.offset, length);
    this.#retire(piece);
    if (!transfer.isWrite || !this.#options.needsFence) transfer.advance(length);
  }

  /** Uses the entry and the share of memory that no piece has. */
  probe(wrId: number): void {
    this.#readOneByte(wrId, MIN_SLOT_BYTES - 1);
  }

  /** After the queue pair is destroyed. */
  release(): void {
    for (const piece of this.#pieces) if (piece.transfer) this.#retire(piece);
    this.#waiting.clear();
    this.#unplaced.clear();
  }

  /** False if it must wait for a slot. */
  #postPiece(transfer: Transfer): boolean {
    const piece = this.#free[this.#free.length - 1] as Piece;
    const { isWrite, buffer } = transfer;
    const offset = this.#offset;
    const rest = transfer.length - offset;
    if (offset === 0) this.#registered = this.#memory.regionOf(buffer as Buffer);
    const slot = this.#registered ? undefined : this.#slotFor(piece, rest);
    const local = this.#registered ?? slot?.region;
    if (!local) return false;

    const length = Math.min(rest, slot?.size ?? MAX_DIRECT_BYTES);
    if (!slot) transfer.lend();
    else if (isWrite) transfer.copyTo(slot.region.bytes, slot.offset, offset, length);
    const kind = isWrite ? WRITE | (length <= this.#queues.inline ? INLINE : 0) : READ;
    const at = slot ? slot.offset : buffer.byteOffset + offset;
    const { address, key } = this.region;
    this.#queues.device.queueTransfer(
      this.#queues.qp,
      piece.wrId,
      kind,
      local,
      at,
      length,
      key,
      address + transfer.position + offset,
    );

    this.#free.pop();
    piece.transfer = transfer;
    piece.offset = offset;
    piece.length = length;
    piece.slot = slot;
    this.#offset += length;
    this.#bytesInFlight += length;
    this.#count(isWrite, slot !== undefined, length);
    if (isWrite && this.#options.needsFence) {
      this.#unplaced.push(transfer);
      this.#unplacedLengths.push(length);
      this.#unfenced++;
      this.#unfencedBytes += length;
    }
    return true;
  }

  #slotFor(piece: Piece, length: number): Slot | undefined {
    if (length <= piece.ownSlot.size) return piece.ownSlot;
    const size =
      length <= MIN_SLOT_BYTES ? MIN_SLOT_BYTES : 2 ** (32 - Math.clz32(Math.min(length, this.#options.slotBytes) - 1));
    return this.#memory.takeSend(size) ?? (this.#bytesInFlight === 0 ? this.#spareSlot : undefined);
  }

  /** The owner's device answers a READ only after it has placed the WRITEs before it. */
  #postFence(): void {
    const piece = this.#free.pop() as Piece;
    piece.length = this.#unfenced;
    this.#unfenced = this.#unfencedBytes = 0;
    this.#readOneByte(piece.wrId, piece.ownSlot.offset);
  }

  /** Not an empty READ, which siw answers with a stale length if it is busy. */
  #readOneByte(wrId: number, offset: number): void {
    this.#queues.device.queueTransfer(
      this.#queues.qp,
      wrId,
      READ,
      this.#queues.memory,
      offset,
      1,
      this.region.key,
      this.region.address,
    );
  }

  #retire(piece: Piece): void {
    if (piece.slot?.block) this.#memory.giveSend(piece.slot);
    this.#bytesInFlight -= piece.length;
    piece.transfer = piece.slot = undefined;
    this.#free.push(piece);
  }

  #count(isWrite: boolean, isCopied: boolean, length: number): void {
    const counts = this.#counts;
    if (isWrite && isCopied) counts.copiedBytesOut += length;
    else if (isWrite) counts.zeroCopyBytesOut += length;
    else if (isCopied) counts.copiedBytesIn += length;
    else counts.zeroCopyBytesIn += length;
  }
}
