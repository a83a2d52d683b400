import { untilAborted } from '@verbline/core/internal';
import { keyOf, type Peer } from './abandoned-dials.js';

export interface Turn {
  /** Settles when the dials ahead have ended, or rejects as this one's signal aborts. Absent if none is ahead. */
  ready: Promise<void> | undefined;
  leave(): void;
}

/**
 * The dials that a busy listener left unanswered, which try again one at a time. All at once they would time out again,
 * and the listener would spend its time on requests that the driver had already given up.
 */
export class RedialQueue {
  readonly #lastByPeer = new Map<string, Promise<void>>();

  join(peer: Peer & { signal: AbortSignal }): Turn {
    const key = keyOf(peer);
    const ahead = this.#lastByPeer.get(key);
    let leave!: () => void;
    const left = new Promise<void>((resolve) => {
      leave = resolve;
    });
    const last: Promise<void> = Promise.all([ahead, left]).then(() => {
      if (this.#lastByPeer.get(key) === last) this.#lastByPeer.delete(key);
    });
    this.#lastByPeer.set(key, last);
    return { ready: ahead && untilAborted(ahead, peer.signal), leave };
  }
}
