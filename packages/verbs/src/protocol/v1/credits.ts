import { Queue } from '@verbline/core/internal';
import { MIN_SLOT_BYTES } from '../../device/device.js';
import { protocolError } from '../../device/errors.js';
import { Field, Flag, type NegotiatedLimits } from './message.js';

/** The receives that the peer has posted for us, oldest first, by size. */
export class Credits {
  count = 0;
  /** Credits to spend, used or not, because the peer wants their slots back. */
  reclaimed = 0;
  readonly #sizes = new Queue<number>();

  sizeAt(index: number): number {
    return this.#sizes.at(index);
  }

  begin({ peerBaseSlots, peerBaseSlotBytes }: NegotiatedLimits): void {
    for (; this.count < peerBaseSlots; this.count++) this.#sizes.push(peerBaseSlotBytes);
  }

  spend(): void {
    this.#sizes.shift();
    this.count--;
    if (this.reclaimed > 0) this.reclaimed--;
  }

  /** Takes in the credits of a header. */
  read(header: Buffer, at: number, limits: NegotiatedLimits): void {
    const sizes = this.#sizes;
    if ((header[at + Field.flags] as number) & Flag.reclaim) {
      this.reclaimed = sizes.length;
      while (this.reclaimed > 0 && sizes.at(this.reclaimed - 1) <= limits.peerBaseSlotBytes) this.reclaimed--;
    }
    const large = header[at + Field.largeCredits] as number;
    const base = header[at + Field.baseCredits] as number;
    if (sizes.length + large + base > limits.depth)
      throw protocolError('it granted more credits than the agreed depth');
    if (large > 0) {
      const size = 1 << Math.min(30, header[at + Field.largeSizeLog2] as number);
      if (size < MIN_SLOT_BYTES || size > limits.slotBytes) throw protocolError(`it granted a slot of ${size} bytes`);
      for (let count = 0; count < large; count++) sizes.push(size);
    }
    for (let count = 0; count < base; count++) sizes.push(limits.peerBaseSlotBytes);
    this.count = sizes.length;
  }
}
