import type { CmChannel, CmId } from '../device/cm.js';
import { callFailed, credentialsChanged } from '../device/errors.js';
import type { Provider } from '../device/provider.js';

const channels = new Map<Provider, SharedCmChannel>();

/** An id on the shared channel. */
export interface CmHandle {
  readonly id: CmId;
  readonly channel: SharedCmChannel;
  /** Hears that the channel is unusable, and must then `release`. */
  onLost: (error: Error) => void;
  release(): void;
}

/**
 * The one rdma-cm channel of this thread, open while it has an id. After a change of credentials the kernel refuses
 * every call on it, and only closing it frees its ports, so then all its ids fail together.
 */
export class SharedCmChannel {
  readonly #provider: Provider;
  readonly #channel: CmChannel;
  readonly #handles = new Set<CmHandle>();

  private constructor(provider: Provider) {
    this.#provider = provider;
    this.#channel = provider.openCm((error) => this.#lose(callFailed('rdma_cm', error)));
  }

  static checkCredentials(provider: Provider): void {
    const existing = channels.get(provider);
    if (existing && !existing.#channel.credentialsHold()) existing.#lose(credentialsChanged());
  }

  static createId(provider: Provider): CmHandle {
    SharedCmChannel.checkCredentials(provider);
    const shared = channels.get(provider) ?? new SharedCmChannel(provider);
    channels.set(provider, shared);
    try {
      return shared.adopt(shared.#channel.createId());
    } finally {
      shared.#closeIfUnused();
    }
  }

  adopt(id: CmId): CmHandle {
    const handle: CmHandle = {
      id,
      channel: this,
      onLost: () => handle.release(),
      release: () => {
        if (!this.#handles.delete(handle)) return;
        id.destroy();
        this.#closeIfUnused();
      },
    };
    this.#handles.add(handle);
    return handle;
  }

  #lose(error: Error): void {
    for (const handle of [...this.#handles]) {
      handle.onLost(error);
      handle.release();
    }
  }

  #closeIfUnused(): void {
    if (this.#handles.size > 0 || channels.get(this.#provider) !== this) return;
    channels.delete(this.#provider);
    this.#channel.close();
  }
}
