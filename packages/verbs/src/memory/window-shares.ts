export interface GrownWindow {
  /** The value of `WindowShares.clock` when it last needed its size. */
  readonly lastNeeded: number;
  reclaim(): void;
}

/** The receive windows on one device that hold pool memory, which they share equally. */
export class WindowShares {
  /** Counts large messages on the whole device, which orders the windows' activity without reading a clock. */
  clock = 0;
  readonly grown = new Set<GrownWindow>();

  shareOf(bytes: number): number {
    return bytes / Math.max(1, this.grown.size);
  }

  reclaimUnusedSince(clock: number): void {
    for (const window of this.grown) if (window.lastNeeded < clock) window.reclaim();
  }
}
