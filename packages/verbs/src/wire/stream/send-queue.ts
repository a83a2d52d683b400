import type { RdmaCounts } from '@verbline/core/api/stats';
import type { Confirmations } from '@verbline/core/socket/pipe';
import {
  INLINE,
  MIN_SLOT_BYTES,
  type PoolRegion,
  READ,
  type Region,
  type RemoteByte,
  SIGNALLED,
  type Slot,
} from '../../device/device.js';
import { protocolError } from '../../device/errors.js';
import type { Quirks } from '../../device/quirks.js';
import type { MemoryAccount } from '../../memory/account.js';
import { type Queues, WR_NUMBER, WrKind } from '../../protocol/protocol.js';
import type { Limits } from './handshake.js';
import { BASE_SLOT_BYTES, BASE_SLOTS, Field, Flag, HEADER_BYTES, PAGE_BYTES } from './message.js';

const OWN_SLOT_AT = BASE_SLOTS * BASE_SLOT_BYTES;
const MAX_DIRECT_COUNT = 255;
/** Posting a SEND of this size at once lets a card work while the next is filled. */
const POST_AT_ONCE_BYTES = 32 * 1024;

/** What an entry keeps until it is free: its slot, unless that went inline or it had none. */
type Entry = Slot | 'inline' | 'direct';

export interface HeaderWriter {
  /** Fills in a header's credits and count, and gives its flags. */
  writeHeader(header: Buffer, at: number): number;
}

/**
 * Builds and posts one connection's SENDs. Each takes a credit, which is a receive that the peer has posted, and an entry
 * of the send queue, which is free again only once a signalled request behind it has completed. The latest message stays
 * open until the next begins or the step ends, so that small writes share it.
 */
export class SendQueue implements Confirmations {
  sent = 0;
  confirmed = 0;
  awaited = 0;
  /** As `awaited`, for the endpoint's own needs. */
  mustConfirm = false;
  /** The sizes of the peer's receives, oldest first. The last is kept for a message that grants some back. */
  readonly credits: number[] = Array(BASE_SLOTS).fill(BASE_SLOT_BYTES);
  /** Credits to spend, used or not, because the peer wants their slots back. */
  reclaimed = 0;
  /** SENDs from the program's own memory. */
  directPosted = 0;
  directDone = 0;
  /** The open message. */
  slot: Slot | undefined;
  /** Flags for the next header. */
  flags = 0;
  /** The slots of inline SENDs, which are free once those are posted. */
  readonly inlined: Slot[] = [];
  readonly #queues: Queues;
  readonly #memory: MemoryAccount;
  readonly #counts: RdmaCounts;
  readonly #quirks: Quirks;
  readonly #writer: HeaderWriter;
  readonly #entries: Entry[] = [];
  /** For each entry, `sent` as it was posted. */
  readonly #sentBy: number[] = [];
  /** Entries that data may use. One more is for control, and the last for a probe. */
  readonly #dataEntries: number;
  readonly #signalEvery: number;
  #ownSlot: Slot | undefined;
  #length = 0;
  /** Bytes of data that the open message can still take. */
  #space = 0;
  #waitsForCredit = false;
  /** The number of the oldest entry, wrapping as in a work request's id. */
  #oldest = 0;
  #unsignalled = 0;
  #holdsUnsignalledBuffer = false;
  /** What the requests in flight will confirm, and the probe among them. */
  #covered = 0;
  #probed: number | undefined;

  constructor(queues: Queues, memory: MemoryAccount, counts: RdmaCounts, quirks: Quirks, writer: HeaderWriter) {
    this.#queues = queues;
    this.#memory = memory;
    this.#counts = counts;
    this.#quirks = quirks;
    this.#writer = writer;
    this.#dataEntries = queues.depth - 2;
    this.#signalEvery = Math.max(1, queues.depth >> 2);
    const offset = queues.memoryOffset + OWN_SLOT_AT;
    this.#ownSlot = { region: queues.memory, offset, size: PAGE_BYTES - OWN_SLOT_AT, block: undefined };
  }

  /** Whether bytes were sent that nothing in flight will confirm. */
  get needsProbe(): boolean {
    return this.sent > this.confirmed && this.sent > this.#covered;
  }

  /** Takes in the credits of a header. */
  grant(header: Buffer, at: number, limits: Limits): void {
    const { credits } = this;
    if ((header[at + Field.flags] as number) & Flag.reclaim) {
      this.reclaimed = credits.findLastIndex((size) => size > BASE_SLOT_BYTES) + 1;
    }
    const large = header[at + Field.largeCredits] as number;
    const packed = header[at + Field.sizeAndBaseCredits] as number;
    const size = 1 << Math.min(30, packed & 31);
    if (credits.length + large + (packed >> 5) > limits.depth) {
      throw protocolError('it granted more credits than the agreed depth');
    }
    if (large > 0 && (size < MIN_SLOT_BYTES || size > limits.slotBytes)) {
      throw protocolError(`it granted a slot of ${size} bytes`);
    }
    for (let left = large; left > 0; left--) credits.push(size);
    for (let left = packed >> 5; left > 0; left--) credits.push(BASE_SLOT_BYTES);
  }

  /** Copies as much of `chunk` from `start` on as can be sent now, and says how many bytes that was. */
  append(chunk: Buffer, start: number): number {
    const end = chunk.length;
    let at = start;
    while (at < end) {
      if (this.#space === 0) {
        const size = this.credits[0] as number;
        if (this.credits.length > 1) this.#waitsForCredit = false;
        else if (this.#stalls()) break;
        if (!this.begin(size, this.#dataEntries)) break;
        this.#space = Math.min(size, (this.slot as Slot).size) - HEADER_BYTES;
      }
      const { region, offset } = this.slot as Slot;
      const length = Math.min(this.#space, end - at);
      if (length === end) region.bytes.set(chunk, offset + this.#length);
      else chunk.copy(region.bytes, offset + this.#length, at, at + length);
      this.#length += length;
      this.#space -= length;
      this.sent += length;
      at += length;
    }
    this.#counts.copiedBytesOut += at - start;
    return at - start;
  }

  /** Sends as much of a registered range as it can, with no copy, behind a header that announces those SENDs. */
  sendDirect(region: Region, offset: number, length: number): number {
    const { credits } = this;
    const headers = this.slot ? 0 : 1;
    if (credits.length <= headers + 1 && this.#stalls()) return 0;
    this.#waitsForCredit = false;
    const room = this.#dataEntries - this.#entries.length - 1;
    if (room < 1 || !(this.slot || this.begin())) return 0;
    const most = Math.min(MAX_DIRECT_COUNT, room, credits.length - 1);
    let [count, bytes] = [0, 0];
    while (bytes < length && count < most) bytes += credits[count++] as number;
    // The peer grows its window only on a header that says so.
    if (bytes < length && count === credits.length - 1) this.flags |= Flag.stalled;
    bytes = Math.min(bytes, length);
    this.post(false, count);
    for (let at = 0; at < bytes; ) {
      const size = Math.min(credits.shift() as number, bytes - at);
      if (this.reclaimed > 0) this.reclaimed--;
      this.sent += size;
      this.directPosted++;
      this.#queue('direct', region, offset + at, size, at + size === bytes);
      at += size;
    }
    this.#counts.zeroCopyBytesOut += bytes;
    return bytes;
  }

  /** Opens a message, by default one with only a header, if there is an entry and a buffer. The caller has the credit. */
  begin(size = HEADER_BYTES, entries = this.#dataEntries + 1): boolean {
    if (this.#entries.length + (this.slot ? 1 : 0) >= entries) return false;
    let slot = this.#ownSlot;
    if (!slot || size > slot.size) {
      const memory = this.#memory;
      const pooled = memory.takeSend(Math.max(size, MIN_SLOT_BYTES));
      // With a buffer in flight, waiting for it beats spending a large credit on a small SEND.
      slot = pooled ?? (slot && memory.sendBytes === 0 ? (memory.takeSend(MIN_SLOT_BYTES) ?? slot) : undefined);
      if (!slot) return false;
    }
    if (slot === this.#ownSlot) this.#ownSlot = undefined;
    if (this.slot) this.post(false);
    this.credits.shift();
    if (this.reclaimed > 0) this.reclaimed--;
    this.slot = slot;
    this.#length = HEADER_BYTES;
    return true;
  }

  /** Queues the open message. `isLast` says that no request may follow for a while. */
  post(isLast: boolean, directCount = 0): void {
    const slot = this.slot as Slot;
    const { region, offset } = slot;
    region.bytes[offset + Field.flags] = this.#writer.writeHeader(region.bytes, offset) | this.flags;
    region.bytes[offset + Field.directCount] = directCount;
    this.slot = undefined;
    this.flags = this.#space = 0;
    const isInline = this.#length <= this.#queues.inline;
    if (isInline) this.inlined.push(slot);
    else this.#holdsUnsignalledBuffer = true;
    const isAwaited = (this.awaited > 0 || this.mustConfirm) && !this.#quirks.writesCompleteEarly;
    const signals = isLast && (this.#holdsUnsignalledBuffer || isAwaited);
    this.#queue(isInline ? 'inline' : slot, region, offset, this.#length, signals);
  }

  /** A READ of one byte, which the peer's device answers after it has placed all that came before. */
  probe(target: PoolRegion, { key, address }: RemoteByte): void {
    if (this.#probed !== undefined) return;
    this.#probed = this.#covered = this.sent;
    this.#queues.device.queueTransfer(this.#queues.qp, WrKind.probe, READ | SIGNALLED, target, 0, 1, key, address);
  }

  /** A SEND's completion frees its own entry and those before it. */
  complete(wrId: number): void {
    if (wrId === WrKind.probe) {
      this.confirmed = Math.max(this.confirmed, this.#probed as number);
      this.#probed = undefined;
      return;
    }
    const sent = this.#retire(((wrId - this.#oldest) & WR_NUMBER) + 1);
    if (!this.#quirks.writesCompleteEarly && sent > this.confirmed) this.confirmed = sent;
  }

  giveBack(slot: Slot): void {
    if (slot.block) this.#memory.giveSend(slot);
    else this.#ownSlot = slot;
  }

  /** After the queue pair is destroyed. */
  release(): void {
    for (const slot of [...this.inlined.splice(0), ...(this.slot ? [this.slot] : [])]) this.giveBack(slot);
    this.slot = undefined;
    this.#space = 0;
    this.#retire(this.#entries.length);
  }

  #stalls(): true {
    if (!this.#waitsForCredit) {
      this.flags |= Flag.stalled;
      this.#counts.creditStalls++;
    }
    this.#waitsForCredit = true;
    return true;
  }

  #queue(entry: Entry, region: Region, offset: number, length: number, mustSignal: boolean): void {
    const { device, qp } = this.#queues;
    const quirks = this.#quirks;
    const counts = this.#counts;
    const signals = ++this.#unsignalled >= this.#signalEvery || mustSignal || length >= quirks.signalFromBytes;
    const number = (this.#oldest + this.#entries.length) & WR_NUMBER;
    this.#entries.push(entry);
    this.#sentBy.push(this.sent);
    counts.sends++;
    if (entry === 'inline') counts.inlineSends++;
    if (signals) {
      counts.signalledSends++;
      this.#unsignalled = 0;
      this.#holdsUnsignalledBuffer = false;
      if (!quirks.writesCompleteEarly) this.#covered = this.sent;
    }
    const flags = (entry === 'inline' ? INLINE : 0) | (signals ? SIGNALLED : 0);
    device.queueSend(qp, (signals ? WrKind.send : WrKind.unsignalledSend) | number, region, offset, length, flags);
    if (length >= POST_AT_ONCE_BYTES && !quirks.postsBySystemCall) device.submit();
  }

  /** Gives what had been sent with the last of them. */
  #retire(count: number): number {
    let sent = 0;
    this.#oldest = (this.#oldest + count) & WR_NUMBER;
    for (let left = count; left > 0; left--) {
      const entry = this.#entries.shift() as Entry;
      sent = this.#sentBy.shift() as number;
      if (entry === 'direct') this.directDone++;
      else if (entry !== 'inline') this.giveBack(entry);
    }
    return sent;
  }
}
