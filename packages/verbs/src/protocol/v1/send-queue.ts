import type { RdmaCounts } from '@verbline/core';
import { Queue } from '@verbline/core/internal';
import { INLINE, MIN_SLOT_BYTES, type Region, type RemoteRange, SIGNALLED, type Slot } from '../../device/device.js';
import { type SharedMemory, type WorkQueues, WR_NUMBER, WrKind } from '../protocol.js';
import { BASE_SLOT_BYTES, BASE_SLOTS, PAGE_BYTES } from './message.js';

/** Entries that data may not use. */
const CONTROL_ENTRIES = 1;
const OWN_SLOT_AT = BASE_SLOTS * BASE_SLOT_BYTES;

/** What an entry keeps until it is free. A SEND keeps its slot, unless that went inline or was direct. */
type Entry = Slot | 'inline' | 'direct' | 'read';

/**
 * The entries of one connection's send queue, and the buffers that they hold. They are counted apart from credits: an
 * entry is free only once a signalled request behind it has completed.
 */
export class SendQueue {
  /** SENDs from the program's own memory, modulo 2^32. */
  directPosted = 0;
  directDone = 0;
  readonly #queues: WorkQueues;
  readonly #memory: SharedMemory;
  readonly #counts: RdmaCounts;
  readonly #entries = new Queue<Entry>();
  readonly #inlined = new Queue<Slot>();
  readonly #signalEvery: number;
  readonly #ownSlot: Slot;
  #ownSlotFree = true;
  #free: number;
  /** The number of the oldest entry, wrapping as in a work request's id. */
  #oldest = 0;
  #unsignalled = 0;
  #holdsUnsignalledBuffer = false;

  constructor(queues: WorkQueues, memory: SharedMemory, counts: RdmaCounts) {
    this.#queues = queues;
    this.#memory = memory;
    this.#counts = counts;
    this.#free = queues.depth;
    this.#signalEvery = Math.max(1, queues.depth >> 2);
    const offset = queues.memoryOffset + OWN_SLOT_AT;
    this.#ownSlot = { region: queues.memory, offset, size: PAGE_BYTES - OWN_SLOT_AT, block: undefined };
  }

  hasRoom(forControl: boolean): boolean {
    return this.#free > (forControl ? 0 : CONTROL_ENTRIES);
  }

  hasRoomForData(entries: number): boolean {
    return this.#free - CONTROL_ENTRIES >= entries;
  }

  /** Takes an entry and a buffer for `send`. The buffer is smaller than asked for when memory is short. */
  reserve(size: number, forControl: boolean): Slot | undefined {
    if (!this.hasRoom(forControl)) return undefined;
    const memory = this.#memory;
    let slot = size <= this.#ownSlot.size ? this.#takeOwn() : undefined;
    slot ??= memory.takeSend(Math.max(size, MIN_SLOT_BYTES));
    // With a buffer in flight, waiting for it beats spending a large credit on a small SEND.
    if (!slot && this.#ownSlotFree && memory.sendBytes === 0) slot = memory.takeSend(MIN_SLOT_BYTES) ?? this.#takeOwn();
    if (slot) this.#free--;
    return slot;
  }

  /** `isLast` says that no request may follow for a while. */
  send(slot: Slot, length: number, isLast: boolean): void {
    const counts = this.#counts;
    const isInline = length <= this.#queues.inline;
    if (isInline) this.#inlined.push(slot);
    else this.#holdsUnsignalledBuffer = true;
    const signal = ++this.#unsignalled >= this.#signalEvery || (isLast && this.#holdsUnsignalledBuffer);
    const wrId = WrKind.send | this.#occupy(isInline ? 'inline' : slot, signal);
    this.#queues.send(wrId, slot.region, slot.offset, length, (isInline ? INLINE : 0) | (signal ? SIGNALLED : 0));
    counts.sends++;
    if (isInline) counts.inlineSends++;
    if (signal) counts.signalledSends++;
  }

  sendDirect(region: Region, offset: number, length: number, isLast: boolean): void {
    const signal = ++this.#unsignalled >= this.#signalEvery || isLast;
    this.#free--;
    this.directPosted = (this.directPosted + 1) | 0;
    this.#queues.send(WrKind.send | this.#occupy('direct', signal), region, offset, length, signal ? SIGNALLED : 0);
    this.#counts.sends++;
    if (signal) this.#counts.signalledSends++;
  }

  read(target: Region, from: RemoteRange): void {
    this.#free--;
    this.#queues.read(WrKind.read | this.#occupy('read', true), target, from);
  }

  probe(): void {
    this.#free--;
    this.#queues.probe(WrKind.probe | this.#occupy('read', true));
  }

  /** Frees the buffers of inline sends, which posting has copied. Says whether there were any. */
  submitted(): boolean {
    if (this.#inlined.length === 0) return false;
    while (this.#inlined.length > 0) this.giveBack(this.#inlined.shift());
    return true;
  }

  /**
   * A completion frees its own entry and those of all SENDs before it. It says nothing of an earlier READ, which siw
   * completes after the SENDs that followed it.
   */
  complete(wrId: number): void {
    if ((wrId & ~WR_NUMBER) !== WrKind.send) this.#free++;
    const covered = ((wrId - this.#oldest) & WR_NUMBER) + 1;
    if (covered <= this.#entries.length) this.#retire(covered);
  }

  /** After the queue pair is destroyed. */
  release(): void {
    this.submitted();
    this.#retire(this.#entries.length);
  }

  giveBack(slot: Slot): void {
    if (slot.block) this.#memory.giveSend(slot);
    else this.#ownSlotFree = true;
  }

  /** Gives the request's number. */
  #occupy(entry: Entry, signalled: boolean): number {
    if (signalled) {
      this.#unsignalled = 0;
      this.#holdsUnsignalledBuffer = false;
    }
    this.#entries.push(entry);
    return (this.#oldest + this.#entries.length - 1) & WR_NUMBER;
  }

  #retire(count: number): void {
    this.#oldest = (this.#oldest + count) & WR_NUMBER;
    for (let left = count; left > 0; left--) {
      const entry = this.#entries.shift();
      if (entry !== 'read') this.#free++;
      if (typeof entry === 'object') this.giveBack(entry);
      else if (entry === 'direct') this.directDone = (this.directDone + 1) | 0;
    }
  }

  #takeOwn(): Slot | undefined {
    if (!this.#ownSlotFree) return undefined;
    this.#ownSlotFree = false;
    return this.#ownSlot;
  }
}
