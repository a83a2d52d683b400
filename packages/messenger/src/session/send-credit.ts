import type { Outgoing } from './outgoing.js';

const IDLE_TICKS = 10;

/** What the peer has let one session or stream send. A frame may go while any is left. */
export class SendCredit {
  /** The peer has said that it cannot take more for now. Otherwise a grant is on its way. */
  isHeldBack = false;
  #idleTicks = 0;

  constructor(public bytes: number) {}

  /** The frame that takes the last of it tells the peer how much is `waiting`, so that the window can grow. */
  spend(frame: Outgoing, waiting: number): void {
    this.bytes -= frame.cost;
    this.#idleTicks = 0;
    if (this.bytes <= 0) frame.wanted = Math.min(0xffff, Math.ceil((waiting + 1) / 1024));
  }

  add(bytes: number): void {
    this.bytes += bytes;
    this.isHeldBack = bytes === 0;
  }

  /** Called each tick. Gives up all but `kept` once none has been used for a while, so that the peer can grant it to others. */
  takeUnused(kept: number): number {
    const unused = ++this.#idleTicks < IDLE_TICKS ? 0 : Math.max(0, this.bytes - kept);
    this.bytes -= unused;
    return unused;
  }
}
