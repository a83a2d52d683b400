import { INLINE, type Region, type RemoteRange, SIGNALLED } from '../device.js';
import { MIN_SLOT_BYTES, type Slot } from '../engine/pool.js';
import { type Link, TAG_PLACE, Tag } from './link.js';
import { BASE_SLOT_BYTES, BASE_SLOTS, PAGE_BYTES } from './message.js';

/** Places in the queue that data may not use. */
const CONTROL_PLACES = 1;
const OWN_SLOT_AT = BASE_SLOTS * BASE_SLOT_BYTES;
/** Some iWARP cards take key 0 for a reserved one even when nothing is read. */
const NOTHING: RemoteRange = { address: 0n, key: 1, length: 0 };

const A_READ = 'read';
/** What a place keeps until it is free: a SEND's buffer, unless that went inline. */
type Held = Slot | typeof A_READ | undefined;

/**
 * The places in one connection's send queue, and the buffers that they hold. They are counted apart from credits: a
 * place is free only once a signalled request behind it has completed.
 */
export class SendQueue {
  pooledBytes = 0;
  readonly #link: Link;
  readonly #held: Held[];
  readonly #signalEvery: number;
  readonly #ownSlot: Slot;
  readonly #inlined: Slot[] = [];
  #ownSlotFree = true;
  #buffers = 0;
  #free: number;
  /** Requests so far, wrapping as a tag's number does. */
  #posted = 0;
  #retired = 0;
  #head = 0;
  #tail = 0;
  #unsignalled = 0;
  #holdsUnsignalledBuffer = false;

  constructor(link: Link) {
    this.#link = link;
    this.#free = link.depth;
    this.#held = new Array(link.depth).fill(undefined);
    this.#signalEvery = Math.max(1, link.depth >> 2);
    this.#ownSlot = { region: link.page, offset: OWN_SLOT_AT, size: PAGE_BYTES - OWN_SLOT_AT, block: undefined };
  }

  hasPlace(forControl: boolean): boolean {
    return this.#free > (forControl ? 0 : CONTROL_PLACES);
  }

  /** Takes a place and a buffer for `send`. The buffer is smaller than asked for when memory is short. */
  reserve(size: number, forControl: boolean): Slot | undefined {
    if (!this.hasPlace(forControl)) return undefined;
    let slot = size <= this.#ownSlot.size ? this.#takeOwn() : undefined;
    slot ??= this.#takePooled(Math.max(size, MIN_SLOT_BYTES));
    // With a buffer in flight, waiting for it beats spending a large credit on a small SEND.
    if (!slot && this.#buffers === 0) slot = this.#takePooled(MIN_SLOT_BYTES) ?? this.#takeOwn();
    if (!slot) return undefined;
    this.#free--;
    if (this.#buffers++ === 0) this.#link.engine.pool.senders++;
    return slot;
  }

  /** `isLast` says that no request may follow for a while. */
  send(slot: Slot, length: number, isLast: boolean): void {
    const { engine, qp, inline, counts } = this.#link;
    const isInline = length <= inline;
    if (isInline) this.#inlined.push(slot);
    else this.#holdsUnsignalledBuffer = true;
    const signal = ++this.#unsignalled >= this.#signalEvery || (isLast && this.#holdsUnsignalledBuffer);
    const tag = Tag.send | this.#occupy(isInline ? undefined : slot, signal);
    const flags = (isInline ? INLINE : 0) | (signal ? SIGNALLED : 0);
    engine.device.queueSend(qp, tag, slot.region, slot.offset, length, flags);
    counts.sends++;
    if (isInline) counts.inlineSends++;
    if (signal) counts.signalledSends++;
  }

  read(target: Region, from: RemoteRange, kind: number = Tag.read): void {
    this.#free--;
    this.#link.engine.device.queueRead(this.#link.qp, kind | this.#occupy(A_READ, true), target, from);
  }

  /** An empty READ, which the peer's device answers with no credit and no help from its process. */
  probe(): void {
    this.read(this.#link.page, NOTHING, Tag.probe);
  }

  /** Frees the buffers of inline sends, which posting has copied. Says whether there were any. */
  submitted(): boolean {
    if (this.#inlined.length === 0) return false;
    while (this.#inlined.length > 0) this.giveBack(this.#inlined.pop() as Slot);
    return true;
  }

  /**
   * A completion frees its own place and those of all SENDs before it. It says nothing of an earlier READ, which siw
   * completes after the SENDs that followed it.
   */
  complete(tag: number): void {
    if ((tag & ~TAG_PLACE) !== Tag.send) this.#free++;
    const covered = ((tag - this.#retired) & TAG_PLACE) + 1;
    if (covered > ((this.#posted - this.#retired) & TAG_PLACE)) return;
    this.#retired = (this.#retired + covered) & TAG_PLACE;
    for (let count = 0; count < covered; count++) {
      const place = this.#head;
      this.#head = place + 1 === this.#held.length ? 0 : place + 1;
      if (this.#held[place] !== A_READ) this.#free++;
      this.#vacate(place);
    }
  }

  /** After the queue pair is destroyed. */
  release(): void {
    this.submitted();
    for (let place = 0; place < this.#held.length; place++) this.#vacate(place);
  }

  giveBack(slot: Slot): void {
    const { pool } = this.#link.engine;
    if (--this.#buffers === 0) pool.senders--;
    if (!slot.block) {
      this.#ownSlotFree = true;
      return;
    }
    this.pooledBytes -= slot.size;
    pool.give('send', slot);
  }

  /** Gives the request's number. */
  #occupy(held: Held, signalled: boolean): number {
    const place = this.#tail;
    this.#tail = place + 1 === this.#held.length ? 0 : place + 1;
    this.#held[place] = held;
    if (signalled) {
      this.#unsignalled = 0;
      this.#holdsUnsignalledBuffer = false;
    }
    const number = this.#posted;
    this.#posted = (number + 1) & TAG_PLACE;
    return number;
  }

  #vacate(place: number): void {
    const slot = this.#held[place];
    this.#held[place] = undefined;
    if (slot && slot !== A_READ) this.giveBack(slot);
  }

  #takePooled(size: number): Slot | undefined {
    const { engine, budget, settings } = this.#link;
    const { pool } = engine;
    if (this.pooledBytes > 0) {
      // A quarter is left for connections that are not sending yet.
      const share = (0.75 * pool.allowed('send', budget)) / pool.senders;
      if (this.pooledBytes + size > Math.min(share, settings.ms_async_rdma_max_window)) return undefined;
    }
    const slot = pool.take('send', size, budget);
    if (slot) this.pooledBytes += slot.size;
    return slot;
  }

  #takeOwn(): Slot | undefined {
    if (!this.#ownSlotFree) return undefined;
    this.#ownSlotFree = false;
    return this.#ownSlot;
  }
}
