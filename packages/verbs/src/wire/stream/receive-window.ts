import { type Slot, USUAL_SLOT_BYTES } from '../../device/device.js';
import { SPARE_TICKS } from '../../device/provider.js';
import type { MemoryAccount } from '../../memory/account.js';
import type { GrownWindow, WindowShares } from '../../memory/window-shares.js';
import { type Queues, WrKind } from '../../protocol/protocol.js';
import type { Limits } from './handshake.js';
import { BASE_SLOT_BYTES, BASE_SLOTS, Field, Flag } from './message.js';

const FIRST_SLOT_BYTES = 8192;
const FIRST_SLOT_COUNT = 4;
const FULL_SIZE_SLOT_COUNT = 8;
/** With this few credits left the peer cannot send data, since it keeps the last one for granting. */
export const LOW_CREDITS = 2;
const MAX_CREDITS_EACH_MESSAGE = 255;

/**
 * The receives that one connection has posted. Each is granted as it is posted, and emptied in the step in which it completes,
 * so that control messages flow however slow the reader is.
 */
export class ReceiveWindow implements GrownWindow {
  bytes = 0;
  peakBytes = 0;
  lastNeeded = 0;
  /** Whether a credit update is worth a message of its own. */
  isDue = false;
  /** Oldest first: the receives, and the slots that hold unread bytes. */
  readonly posted: Slot[] = [];
  readonly borrowed: Slot[] = [];
  readonly #queues: Queues;
  readonly #memory: MemoryAccount;
  readonly #shares: WindowShares;
  readonly #limits: Limits;
  readonly #requestFlush: () => void;
  readonly #spareBase: Slot[];
  /** The window that the traffic calls for; 0 slots while the base slots are enough. */
  #slotBytes = BASE_SLOT_BYTES;
  #slotCount = 0;
  /** Large slots in a row whose messages a slot of the usual size would have held. */
  #underfilled = 0;
  #peerWastesLargeSlots = false;
  #lowWater = LOW_CREDITS;
  #reclaiming = false;
  #messagesSinceGrowth = 0;
  #quietTicks = 0;
  #lastRefillAt = 0;
  #refillBeforeAt = 0;

  constructor(queues: Queues, memory: MemoryAccount, shares: WindowShares, limits: Limits, requestFlush: () => void) {
    this.#requestFlush = requestFlush;
    this.#queues = queues;
    this.#memory = memory;
    this.#shares = shares;
    this.#limits = limits;
    this.#spareBase = Array.from({ length: BASE_SLOTS }, (_, index) => {
      const offset = queues.memoryOffset + index * BASE_SLOT_BYTES;
      return { region: queues.memory, offset, size: BASE_SLOT_BYTES, block: undefined };
    });
  }

  /** Takes the oldest slot out of the window. One that holds unread bytes stays until `freeAllBut`. */
  consume(length: number, flags: number, isBorrowed: boolean, isDirect = false): void {
    const slot = this.posted.shift() as Slot;
    if (this.posted.length <= this.#lowWater) this.isDue = true;
    this.bytes -= slot.size;
    if (isBorrowed) this.borrowed.push(slot);
    else this.#free(slot);
    const stalled = (flags & Flag.stalled) !== 0;
    if (length < BASE_SLOT_BYTES && !stalled) return;
    this.lastNeeded = ++this.#shares.clock;
    this.#quietTicks = 0;
    this.#messagesSinceGrowth++;
    // Only a slot of the present size says anything about that size.
    if (slot.size < this.#slotBytes) return;
    this.#underfilled = this.#slotBytes > USUAL_SLOT_BYTES && length <= USUAL_SLOT_BYTES ? this.#underfilled + 1 : 0;
    if (stalled && this.#underfilled >= FULL_SIZE_SLOT_COUNT) {
      this.#peerWastesLargeSlots = true;
      this.#splitSlots();
    } else {
      // Direct writes share no SEND, so they need many slots more than large ones.
      this.#grow(length === slot.size && !(isDirect && length >= USUAL_SLOT_BYTES), stalled);
    }
  }

  /** Posts receives, and writes their credits into a header. Gives the flags that belong in it. */
  grant(header: Buffer, at: number, stillBorrowed: number): number {
    if (this.borrowed.length > stillBorrowed) this.freeAllBut(stillBorrowed);
    const size = this.#slotCount > 0 ? this.#affordableSlotBytes() : 0;
    const large = size > 0 ? this.#postLarge(size) : 0;
    header[at + Field.largeCredits] = large;
    header[at + Field.sizeAndBaseCredits] = (large > 0 ? 31 - Math.clz32(size) : 0) | (this.postBase() << 5);
    this.#lowWater = Math.max(LOW_CREDITS, this.#slotCount > 0 ? this.posted.length >> 1 : 0);
    this.isDue = this.posted.length <= this.#lowWater;
    const flags = this.#reclaiming ? Flag.reclaim : 0;
    this.#reclaiming = false;
    return flags;
  }

  /** The base slots stand in whenever fewer than that many receives are posted, so a connection never stops. */
  postBase(): number {
    const missing = Math.min(this.#spareBase.length, Math.max(0, BASE_SLOTS - this.posted.length));
    for (let count = 0; count < missing; count++) this.#post(this.#spareBase.pop() as Slot);
    return missing;
  }

  reclaim(): void {
    this.#shares.grown.delete(this);
    this.#slotBytes = BASE_SLOT_BYTES;
    this.#slotCount = 0;
    this.#peerWastesLargeSlots = false;
    this.#lowWater = LOW_CREDITS;
    this.#reclaiming = this.#memory.receiveBytes > 0;
    this.isDue ||= this.#reclaiming;
    this.#requestFlush();
  }

  tick(): void {
    if (this.#slotCount > 0 && ++this.#quietTicks > SPARE_TICKS) this.reclaim();
  }

  /** Frees the borrowed slots, but for the newest `count`. */
  freeAllBut(count: number): void {
    while (this.borrowed.length > count) this.#free(this.borrowed.shift() as Slot);
  }

  /** After the queue pair is destroyed. */
  release(): void {
    this.#shares.grown.delete(this);
    this.freeAllBut(0);
    while (this.posted.length > 0) this.#free(this.posted.shift() as Slot);
  }

  #grow(filled: boolean, stalled: boolean): void {
    const limits = this.#limits;
    if (this.#slotCount === 0) {
      this.#slotBytes = Math.min(FIRST_SLOT_BYTES, limits.slotBytes);
      this.#slotCount = FIRST_SLOT_COUNT;
      this.#reclaiming = false;
      this.#lastRefillAt = this.#refillBeforeAt = 0;
      this.#shares.grown.add(this);
    } else if (filled && this.#slotBytes < this.#nextSlotBytes()) {
      this.#slotBytes = this.#nextSlotBytes();
      this.#slotCount = Math.max(this.#slotCount, FULL_SIZE_SLOT_COUNT);
    } else if (stalled && this.#slotCount < limits.depth && this.#messagesSinceGrowth >= this.posted.length) {
      this.#slotCount *= 2;
    } else {
      return;
    }
    this.#messagesSinceGrowth = 0;
    this.isDue = true;
  }

  #nextSlotBytes(): number {
    const largest = this.#limits.slotBytes;
    const isAffordable = largest * FULL_SIZE_SLOT_COUNT <= this.#share();
    if (this.#slotBytes >= USUAL_SLOT_BYTES && isAffordable && !this.#peerWastesLargeSlots) return largest;
    return Math.min(largest, USUAL_SLOT_BYTES);
  }

  /** Goes back to slots of the usual size, in a window of as many bytes. */
  #splitSlots(): void {
    this.#slotCount *= this.#slotBytes / USUAL_SLOT_BYTES;
    this.#slotBytes = USUAL_SLOT_BYTES;
  }

  #share(): number {
    return Math.min(this.#memory.maxWindow, this.#shares.shareOf(this.#memory.receiveLimit));
  }

  /** A share too small for four slots of the wanted size, or eight of the largest, is better spent on smaller ones. */
  #affordableSlotBytes(): number {
    if (this.posted.length <= this.#lowWater) this.#makeRoom();
    const share = this.#share();
    if (this.#slotBytes > USUAL_SLOT_BYTES && this.#slotBytes * FULL_SIZE_SLOT_COUNT > share) this.#splitSlots();
    let size = this.#slotBytes;
    while (size > FIRST_SLOT_BYTES && size * BASE_SLOTS > share) size /= 2;
    return size;
  }

  /** Under pressure, a window that was not used during two whole refills of this one gives way. */
  #makeRoom(): void {
    if (this.#share() < this.#memory.maxWindow && this.lastNeeded > this.#lastRefillAt) {
      this.#shares.reclaimUnusedSince(this.#refillBeforeAt);
    }
    this.#refillBeforeAt = this.#lastRefillAt;
    this.#lastRefillAt = this.#shares.clock;
  }

  #postLarge(size: number): number {
    const wanted = Math.min(this.#slotCount, this.#limits.depth) - this.posted.length;
    const affordable = Math.floor((Math.max(size, this.#share()) - this.#memory.receiveBytes) / size);
    const most = Math.min(wanted, affordable, MAX_CREDITS_EACH_MESSAGE);
    let count = 0;
    for (; count < most; count++) {
      const slot = this.#memory.takeReceive(size);
      if (!slot) break;
      this.#post(slot);
    }
    return count;
  }

  #post(slot: Slot): void {
    this.#queues.device.queueReceive(this.#queues.qp, WrKind.receive, slot.region, slot.offset, slot.size);
    this.posted.push(slot);
    this.bytes += slot.size;
    if (this.bytes > this.peakBytes) this.peakBytes = this.bytes;
  }

  #free(slot: Slot): void {
    if (slot.block) this.#memory.giveReceive(slot);
    else this.#spareBase.push(slot);
  }
}
