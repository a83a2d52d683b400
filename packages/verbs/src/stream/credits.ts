import { MIN_SLOT_BYTES } from '../engine/pool.js';
import { protocolError } from '../failures.js';
import { Field, Flag, type Terms } from './message.js';

/** The receives that the peer has posted for us, oldest first, by size. */
export class Credits {
  /** Credits to spend, used or not, because the peer wants their slots back. */
  recalled = 0;
  readonly #sizes: number[] = [];

  get count(): number {
    return this.#sizes.length;
  }

  get nextSize(): number {
    return this.#sizes[0] as number;
  }

  begin({ peerBaseSlots, peerBaseSlotBytes }: Terms): void {
    for (let count = 0; count < peerBaseSlots; count++) this.#sizes.push(peerBaseSlotBytes);
  }

  spend(): void {
    this.#sizes.shift();
    if (this.recalled > 0) this.recalled--;
  }

  /** Takes in the credits of a header. */
  read(header: Buffer, at: number, terms: Terms): void {
    const sizes = this.#sizes;
    if ((header[at + Field.flags] as number) & Flag.recall) {
      this.recalled = sizes.findLastIndex((size) => size > terms.peerBaseSlotBytes) + 1;
    }
    const large = header[at + Field.largeCredits] as number;
    const base = header[at + Field.baseCredits] as number;
    if (sizes.length + large + base > terms.depth) throw protocolError('it granted more credits than the agreed depth');
    if (large > 0) {
      const size = 2 ** (header[at + Field.largeSizeLog2] as number);
      if (size < MIN_SLOT_BYTES || size > terms.slotBytes) throw protocolError(`it granted a slot of ${size} bytes`);
      for (let count = 0; count < large; count++) sizes.push(size | 0);
    }
    for (let count = 0; count < base; count++) sizes.push(terms.peerBaseSlotBytes);
  }
}
