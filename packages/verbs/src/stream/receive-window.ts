import { type Slot, SPARE_TICKS } from '../engine/pool.js';
import type { GrownWindow } from '../engine/window-shares.js';
import { type Link, Tag } from './link.js';
import { BASE_SLOT_BYTES, BASE_SLOTS, Field, Flag } from './message.js';

const FIRST_SLOT_BYTES = 8192;
const FIRST_SLOT_COUNT = 4;
const FULL_SIZE_SLOT_COUNT = 8;
/** With this few credits left the peer cannot send data, since it keeps the last one for granting. */
const STARVED = 2;
const MAX_CREDITS_EACH_MESSAGE = 255;

/**
 * The receives that one connection has posted. Each is granted as it is posted, and emptied as soon as it completes,
 * so that control messages flow however slow the reader is.
 */
export class ReceiveWindow implements GrownWindow {
  bytes = 0;
  peakBytes = 0;
  pooledBytes = 0;
  lastNeeded = 0;
  readonly #link: Link;
  readonly #wake: () => void;
  readonly #posted: Slot[] = [];
  readonly #spareBase: Slot[];
  /** The window that the traffic calls for; 0 slots while the base slots are enough. */
  #slotBytes = BASE_SLOT_BYTES;
  #slotCount = 0;
  #lowWater = STARVED;
  #hasGrown = false;
  #recalling = false;
  #messagesSinceGrowth = 0;
  #quietTicks = 0;
  #lastRefillAt = 0;
  #refillBeforeAt = 0;

  constructor(link: Link, wake: () => void) {
    this.#link = link;
    this.#wake = wake;
    this.#spareBase = Array.from({ length: BASE_SLOTS }, (_, index) => {
      return { region: link.page, offset: index * BASE_SLOT_BYTES, size: BASE_SLOT_BYTES, block: undefined };
    });
  }

  get count(): number {
    return this.#posted.length;
  }

  /** Whether there is news that is worth a message of its own. */
  get due(): boolean {
    return this.#posted.length <= this.#lowWater || this.#hasGrown || this.#recalling;
  }

  /** Whether the next header is sure to grant a credit, and the peer needs it. */
  get starved(): boolean {
    return this.#posted.length <= STARVED;
  }

  /** The slot that has just been filled. */
  get oldest(): Slot {
    return this.#posted[0] as Slot;
  }

  /** Frees the oldest slot once its message has been dealt with. */
  consume(length: number, flags: number): void {
    const slot = this.#posted.shift() as Slot;
    this.#free(slot);
    const stalled = (flags & Flag.stalled) !== 0;
    if (length < BASE_SLOT_BYTES && !stalled) return;
    this.lastNeeded = ++this.#link.engine.windows.clock;
    this.#quietTicks = 0;
    this.#messagesSinceGrowth++;
    // Only a slot of the present size says anything about that size.
    if (slot.size >= this.#slotBytes) this.#grow(length === slot.size, stalled);
  }

  /** Posts receives, and writes their credits into a header. Gives the flags that belong in it. */
  grant(header: Buffer, at: number): number {
    const size = this.#slotCount > 0 ? this.#affordableSlotBytes() : 0;
    const large = size > 0 ? this.#postLarge(size) : 0;
    header[at + Field.largeCredits] = large;
    header[at + Field.largeSizeLog2] = large > 0 ? 31 - Math.clz32(size) : 0;
    header[at + Field.baseCredits] = this.postBase();
    this.#lowWater = Math.max(STARVED, this.#slotCount > 0 ? this.#posted.length >> 1 : 0);
    this.#hasGrown = false;
    const flags = this.#recalling ? Flag.recall : 0;
    this.#recalling = false;
    return flags;
  }

  /** The base slots stand in whenever fewer than that many receives are posted, so a connection never stops. */
  postBase(): number {
    const missing = Math.max(0, BASE_SLOTS - this.#posted.length);
    for (let count = 0; count < missing; count++) this.#post(this.#spareBase.pop() as Slot);
    return missing;
  }

  recall(): void {
    this.#link.engine.windows.grown.delete(this);
    this.#slotBytes = BASE_SLOT_BYTES;
    this.#slotCount = 0;
    this.#lowWater = STARVED;
    this.#recalling = this.pooledBytes > 0;
    this.#wake();
  }

  tick(): void {
    if (this.#slotCount > 0 && ++this.#quietTicks > SPARE_TICKS) this.recall();
  }

  /** After the queue pair is destroyed. */
  release(): void {
    this.#link.engine.windows.grown.delete(this);
    for (const slot of this.#posted.splice(0)) this.#free(slot);
  }

  #grow(filled: boolean, stalled: boolean): void {
    const { terms, engine } = this.#link;
    if (this.#slotCount === 0) {
      this.#slotBytes = Math.min(FIRST_SLOT_BYTES, terms.slotBytes);
      this.#slotCount = FIRST_SLOT_COUNT;
      this.#recalling = false;
      this.#lastRefillAt = this.#refillBeforeAt = 0;
      engine.windows.grown.add(this);
    } else if (filled && this.#slotBytes < terms.slotBytes) {
      this.#slotBytes = terms.slotBytes;
      this.#slotCount = Math.max(this.#slotCount, FULL_SIZE_SLOT_COUNT);
    } else if (stalled && this.#slotCount < terms.depth && this.#messagesSinceGrowth >= this.#posted.length) {
      this.#slotCount *= 2;
    } else {
      return;
    }
    this.#messagesSinceGrowth = 0;
    this.#hasGrown = true;
  }

  #share(): number {
    const { engine, budget, settings } = this.#link;
    return Math.min(settings.ms_async_rdma_max_window, engine.windows.shareOf(engine.pool.allowed('receive', budget)));
  }

  /** A share too small for four slots of the wanted size is better spent on smaller ones. */
  #affordableSlotBytes(): number {
    if (this.#posted.length <= this.#lowWater) this.#makeRoom();
    const share = this.#share();
    let size = this.#slotBytes;
    while (size > FIRST_SLOT_BYTES && size * BASE_SLOTS > share) size /= 2;
    return size;
  }

  /** Under pressure, a window that was not used during two whole refills of this one gives way. */
  #makeRoom(): void {
    const { windows } = this.#link.engine;
    if (this.#share() < this.#link.settings.ms_async_rdma_max_window && this.lastNeeded > this.#lastRefillAt) {
      windows.recallUnusedSince(this.#refillBeforeAt);
    }
    this.#refillBeforeAt = this.#lastRefillAt;
    this.#lastRefillAt = windows.clock;
  }

  #postLarge(size: number): number {
    const { engine, budget, terms } = this.#link;
    const wanted = Math.min(this.#slotCount, terms.depth) - this.#posted.length;
    const affordable = Math.floor((Math.max(size, this.#share()) - this.pooledBytes) / size);
    const most = Math.min(wanted, affordable, MAX_CREDITS_EACH_MESSAGE);
    let count = 0;
    for (; count < most; count++) {
      const slot = engine.pool.take('receive', size, budget);
      if (!slot) break;
      this.pooledBytes += size;
      this.#post(slot);
    }
    return count;
  }

  #post(slot: Slot): void {
    this.#link.engine.device.queueReceive(this.#link.qp, Tag.receive, slot.region, slot.offset, slot.size);
    this.#posted.push(slot);
    this.bytes += slot.size;
    if (this.bytes > this.peakBytes) this.peakBytes = this.bytes;
  }

  #free(slot: Slot): void {
    this.bytes -= slot.size;
    if (!slot.block) {
      this.#spareBase.push(slot);
      return;
    }
    this.pooledBytes -= slot.size;
    this.#link.engine.pool.give('receive', slot);
  }
}
