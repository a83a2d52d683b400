/** @typedef {{ request: import('./queue-pair.js').Request, status: number, bytes: number }} Completion */

export class CompletionQueue {
  /** @type {Completion[]} */
  entries = [];
  /** The slots of its queue pairs, all of which a flush can complete at once. */
  promised = 0;
  #pinned;

  /** @param {import('./device.js').Device} device @param {number} size @param {number} ceiling */
  constructor(device, size, ceiling) {
    const { host } = device;
    if (!(size >= 1 && size <= device.limits.maxCqEntries)) throw host.violate('limits', `a CQ of ${size} entries`);
    this.#pinned = device.pinnedByQueue('cq', size);
    this.bytesPerEntry = this.#pinned / size;
    host.pin(this.#pinned, ceiling, 'createCq');
    this.device = device;
    this.size = size;
    device.cqs.add(this);
  }

  /** @param {Completion} completion */
  add(completion) {
    if (this.device.ruined) return;
    if (this.entries.length >= this.size) {
      this.device.host.violate('cq-overrun', `more than ${this.size} completions are waiting`);
      this.device.ruin('a completion queue overran');
      return;
    }
    this.entries.push(completion);
    this.device.completionAdded();
  }

  destroy() {
    const { host, cqs } = this.device;
    if (!cqs.has(this)) return;
    host.enter('destroy');
    if (this.promised > 0) throw host.violate('destroy-order', 'a CQ was destroyed before its queue pairs', 'EBUSY');
    cqs.delete(this);
    host.pinnedBytes -= this.#pinned;
  }
}
