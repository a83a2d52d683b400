import type { RegionMemory } from '@verbline/core/backend/one-sided';
import type { CommonSettings } from '@verbline/core/transport/allocate';
import { clearTimeout, setTimeout } from '@verbline/core/util/timers';
import { type RefusalReason, TOO_MANY_PEERS } from '../errors.js';
import type { Hello } from '../wire.js';
import type { Admission } from './responder.js';

/** One connection of a peer. */
export interface PeerLink {
  readonly closed: Promise<unknown>;
  destroy(): void;
}

interface Peer {
  readonly links: Map<number, PeerLink>;
  /** The number of its next notification. */
  notified: number;
  forget?: NodeJS.Timeout;
}

/** The peers that have one region open, each with a link for each of its paths. */
export class Peers {
  readonly #peers = new Map<string, Peer>();
  /** Those that have a link. */
  #count = 0;

  constructor(
    readonly memory: Buffer,
    readonly isWritable: boolean,
    readonly limits: CommonSettings & { paths: number },
    readonly onNotification: (value: number) => void,
    readonly offer: RegionMemory['offer'],
  ) {}

  admit(hello: Hello, link: PeerLink): Admission | RefusalReason {
    const { maxPeers, paths, readyTimeout } = this.limits;
    const key = hello.peer.toString('hex');
    const peer: Peer = this.#peers.get(key) ?? { links: new Map(), notified: 0 };
    const { links } = peer;
    // A path's new link may come before the end of its old ones.
    const isFull = links.size === 0 ? this.#count >= maxPeers : links.size >= 4 * paths || links.has(hello.link);
    if (isFull) return TOO_MANY_PEERS;
    if (links.size === 0) this.#count++;
    clearTimeout(peer.forget);
    this.#peers.set(key, peer);
    links.set(hello.link, link);
    void link.closed.then(() => {
      links.delete(hello.link);
      if (links.size > 0) return;
      this.#count--;
      // It may be dialling again, and would then repeat the notifications that it has no answer to.
      peer.forget = setTimeout(() => this.#peers.delete(key), peer.notified && 2 * readyTimeout).unref();
    });
    const notify = (number: number, value: number): void => {
      if (number < peer.notified) return;
      peer.notified = number + 1;
      this.onNotification(value);
    };
    return { memory: this.memory, isWritable: this.isWritable, notify, fence: (id) => disconnect(links.get(id)) };
  }

  close(): Promise<unknown> {
    return Promise.all([...this.#peers.values()].flatMap(({ links }) => [...links.values()].map(disconnect)));
  }
}

async function disconnect(link: PeerLink | undefined): Promise<void> {
  link?.destroy();
  await link?.closed;
}
