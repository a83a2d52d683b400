import type { CmChannel, CmId } from '../cm.js';
import type { Fabric } from '../fabric.js';
import { callFailed, credentialsChanged } from '../failures.js';

const hubs = new Map<Fabric, CmHub>();

/** An id's place in its hub. */
export interface CmMember {
  readonly id: CmId;
  readonly hub: CmHub;
  /** Hears that the channel is unusable, and must then `release`. */
  onLost: (error: Error) => void;
  setRef(keepAlive: boolean): void;
  release(): void;
}

/**
 * The one rdma-cm channel of this thread, open while it has an id. After a change of credentials the kernel refuses
 * every call on it, and only closing it frees its ports, so then all its members fail together.
 */
export class CmHub {
  readonly #fabric: Fabric;
  readonly #channel: CmChannel;
  readonly #members = new Set<CmMember>();
  readonly #refs = new Set<CmMember>();

  private constructor(fabric: Fabric) {
    this.#fabric = fabric;
    this.#channel = fabric.openCm((error) => this.#lose(callFailed('rdma_cm', error)));
  }

  static createId(fabric: Fabric): CmMember {
    const existing = hubs.get(fabric);
    if (existing && !existing.#channel.credentialsHold()) existing.#lose(credentialsChanged());
    const hub = hubs.get(fabric) ?? new CmHub(fabric);
    hubs.set(fabric, hub);
    try {
      return hub.adopt(hub.#channel.createId());
    } finally {
      hub.#closeIfUnused();
    }
  }

  adopt(id: CmId): CmMember {
    const member: CmMember = {
      id,
      hub: this,
      onLost: () => member.release(),
      setRef: (keepAlive) => {
        if (!this.#members.has(member)) return;
        if (keepAlive) this.#refs.add(member);
        else this.#refs.delete(member);
        this.#channel.setRef(this.#refs.size > 0);
      },
      release: () => {
        member.setRef(false);
        if (!this.#members.delete(member)) return;
        id.destroy();
        this.#closeIfUnused();
      },
    };
    this.#members.add(member);
    return member;
  }

  #lose(error: Error): void {
    for (const member of [...this.#members]) {
      member.onLost(error);
      member.release();
    }
  }

  #closeIfUnused(): void {
    if (this.#members.size > 0 || hubs.get(this.#fabric) !== this) return;
    hubs.delete(this.#fabric);
    this.#channel.close();
  }
}
