import { CmId } from './cm-id.js';
import { errno } from './errno.js';

/** @implements {import('../../packages/verbs/src/device/cm.js').CmChannel} */
export class CmChannel {
  /** @type {Set<CmId>} */
  ids = new Set();
  closed = false;
  #credentials;
  #onFailure;
  #failed = false;
  #lane;

  /** @param {import('./host.js').Host} host @param {(error: Error) => void} onFailure */
  constructor(host, onFailure) {
    host.enter('openCm');
    this.host = host;
    this.#credentials = host.credentials;
    this.#onFailure = onFailure;
    this.#lane = host.wire.scheduler.lane('callback', () => !this.closed && (host.alive || host.removed));
    host.channels.add(this);
  }

  createId() {
    this.enter('createId');
    return new CmId(this);
  }

  credentialsHold() {
    return this.#credentials === this.host.credentials;
  }

  close() {
    this.closed = true;
    for (const id of this.ids) id.free();
    this.host.channels.delete(this);
  }

  /** @param {string} call */
  enter(call) {
    if (this.closed) throw this.host.violate('use-after-free', `${call} on a closed channel`);
    this.host.enter(call);
    if (!this.credentialsHold()) throw errno('EACCES', call);
  }

  /** Queues an event, which can be fetched only under the credentials that opened the channel. */
  deliver(action) {
    this.#lane.push(() => {
      if (this.credentialsHold()) return action();
      if (this.#failed) return;
      this.#failed = true;
      this.#onFailure(errno('EACCES', 'rdma_get_cm_event'));
    });
  }
}
