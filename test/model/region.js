import { pinnedBy } from '../../packages/verbs/dist/device/quirks.js';
import { errno } from './errno.js';

/** Fills memory whose contents mean nothing, so that any use of them shows. */
export const POISON = 0xdb;

export const REMOTE_WRITE = 2;
export const REMOTE_READ = 4;

/** Registered memory of any kind. */
export class Region {
  released = false;
  /** The posted requests that own a part of it. @type {Set<import('./queue-pair.js').Request>} */
  users = new Set();
  #pinned;

  /**
   * @param {import('./device.js').Device} device
   * @param {'allocate' | 'register'} kind
   * @param {number | Uint8Array} memory A length for memory of the device's own.
   * @param {number | undefined} ceiling Without one it does not count as pinned.
   * @param {{ domain?: object, access?: number }} [protection] The device's first domain, and no remote access, by default.
   */
  constructor(device, kind, memory, ceiling, { domain, access = 0 } = {}) {
    const { host } = device;
    const isGiven = typeof memory !== 'number';
    const length = isGiven ? memory.length : memory;
    if (!(Number.isInteger(length) && length > 0)) throw host.violate('bounds', `${kind} of ${length} bytes`);
    if (device.regions.size >= device.limits.maxRegions) throw errno('ENOMEM', kind);
    this.#pinned =
      ceiling === undefined ? 0 : pinnedBy([((memory.byteOffset ?? 0) % host.pageBytes) + length], host.pageBytes);
    host.pin(this.#pinned, ceiling, kind);
    host.counts.registrations++;
    this.device = device;
    this.kind = kind;
    this.domain = domain;
    this.access = access;
    this.length = length;
    /** Where it begins in `bytes`, which is the whole of its ArrayBuffer. */
    this.start = memory.byteOffset ?? 0;
    this.bytes = isGiven ? Buffer.from(memory.buffer) : Buffer.allocUnsafeSlow(length).fill(POISON);
    this.key = (host.wire.freshNumber() * 256 + host.wire.random.below(256)) >>> 0;
    this.address = 0x7f00_0000_0000 + this.key * 0x1000;
    device.regions.set(this.key, this);
  }

  release() {
    if (this.released) return;
    this.device.host.enter('release');
    if (this.users.size > 0) {
      this.device.host.violate('memory-in-use', `memory was released under ${this.users.size} posted requests`);
    }
    this.free();
    if (this.kind === 'allocate') this.bytes.fill(POISON);
  }

  free() {
    this.released = true;
    this.device.regions.delete(this.key);
    this.device.host.pinnedBytes -= this.#pinned;
  }

  /** Where a peer's request begins in it, if it may be served. @param {import('./queue-pair.js').QueuePair} qp */
  reach(qp, access, { address, length }) {
    const start = address - this.address;
    const isOpen = (qp.link.isIwarp || qp.attributes.remoteAccess) && qp.domain === this.domain && this.access & access;
    return isOpen && start >= 0 && start + length <= this.length ? this.start + start : undefined;
  }

  /** Only SENDs and WRITEs may share bytes with each other. @param {import('./queue-pair.js').Request} request */
  claim(request) {
    for (const other of this.users) {
      const overlaps = request.offset < other.offset + other.length && other.offset < request.offset + request.length;
      // Probes share the byte that they read into.
      if (overlaps && this.length > 1 && ![request, other].every(({ kind }) => kind === 'send' || kind === 'write')) {
        this.device.host.violate(
          'memory-in-use',
          `a ${request.kind} was posted on the bytes of a posted ${other.kind}`,
        );
      }
    }
    this.users.add(request);
  }
}
