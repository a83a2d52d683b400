import { formatAddress, type HostPort } from '@verbline/core/util/address';
import { untilAborted } from '@verbline/core/util/deadline';

const MAX_EACH_PEER = 8;

/**
 * Dials that were given up but have had no answer. An iWARP card goes on with each for minutes, and keeps its queues
 * pinned meanwhile, so a program that keeps trying a silent peer must not be able to pile them up.
 */
export class AbandonedDials {
  readonly #byPeer = new Map<string, { count: number; waiters: Set<() => void> }>();

  /** Counts one until the returned function is called. */
  add(peer: HostPort): () => void {
    const key = formatAddress(peer);
    const entry = this.#byPeer.get(key) ?? { count: 0, waiters: new Set() };
    this.#byPeer.set(key, entry);
    entry.count++;
    return () => {
      if (--entry.count === 0) this.#byPeer.delete(key);
      if (entry.count < MAX_EACH_PEER) for (const wake of entry.waiters) wake();
    };
  }

  /** Gives something to wait for if the peer has too many. They all end soon after it answers again. */
  room(peer: HostPort & { signal: AbortSignal }): Promise<void> | undefined {
    const entry = this.#byPeer.get(formatAddress(peer));
    if (!entry || entry.count < MAX_EACH_PEER) return undefined;
    let wake: () => void;
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
      entry.waiters.add(resolve);
    });
    return untilAborted(woken, peer.signal).finally(() => entry.waiters.delete(wake));
  }
}
