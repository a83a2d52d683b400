import { pinnedBy } from '../../packages/verbs/dist/device/quirks.js';
import { CompletionQueue } from './completion-queue.js';
import { errno } from './errno.js';
import { QueuePair } from './queue-pair.js';
import { REMOTE_WRITE, Region } from './region.js';

const SIGNALLED = 1;
const INLINE = 2;
const READ = 8;
const WORDS = 4;
const POLL_BATCH = 64;

/** @implements {import('../../packages/verbs/src/device/device.js').Device} */
export class Device {
  completions = new Uint32Array(POLL_BATCH * WORDS);
  /** @type {Set<CompletionQueue>} */
  cqs = new Set();
  /** @type {Set<QueuePair>} */
  queuePairs = new Set();
  /** By key. @type {Map<number, Region>} */
  regions = new Map();
  /** Those besides the first. */
  domains = new Set();
  referenced = false;
  ruined = false;
  closed = false;
  nextQueuePairId = 1;
  #events;
  #quirks;
  #credentials;
  #armed = false;
  #isCalling = false;
  #completionLane;
  #asyncLane;
  /** @type {import('./queue-pair.js').Request[]} */
  #queued = [];

  /** @param {import('./host.js').Host} host @param {import('../../packages/verbs/src/device/device.js').DeviceEvents} events */
  constructor(host, events, quirks) {
    const hears = () => !this.closed && !host.isFrozen && (host.alive || host.removed);
    this.host = host;
    this.limits = { ...host.profile.limits };
    this.pageBytes = host.pageBytes;
    this.#events = events;
    this.#quirks = quirks;
    this.#credentials = host.credentials;
    this.#completionLane = host.wire.scheduler.lane('callback', hears);
    this.#asyncLane = host.wire.scheduler.lane('callback', hears);
    host.devices.add(this);
  }

  credentialsHold() {
    return this.#credentials === this.host.credentials;
  }

  keepsName() {
    return !this.host.removed;
  }

  /** The backend's own figure, which cards.test.js holds to the profile's. @param {'queuePair' | 'cq'} queue */
  pinnedByQueue(queue, ...sizes) {
    if (!this.#quirks || !this.host.profile.pinnedKiB) return 0;
    return pinnedBy(this.#quirks.queueBuffers[queue](...sizes), this.pageBytes);
  }

  port(port) {
    this.#enter('port');
    if (port !== 1) throw errno('EINVAL', 'port');
    const { mtu, needsGrh = false } = this.host.profile;
    return { active: true, lid: this.host.lid, needsGrh, mtu };
  }

  createDomain() {
    this.#enter('createDomain');
    const domain = {
      allocate: (length, ceiling, access) => add('allocate', length, ceiling, access),
      register: (bytes, access, ceiling) => add('register', bytes, ceiling, access),
      destroy: () => {
        if ([...this.queuePairs].some((qp) => qp.domain === domain)) {
          this.host.violate('use-after-free', 'a protection domain was destroyed before its queue pairs');
        }
        for (const region of this.regions.values()) if (region.domain === domain) region.release();
        this.domains.delete(domain);
      },
    };
    const add = (kind, memory, ceiling, access) => {
      this.#enter(kind);
      if (!this.domains.has(domain)) throw this.host.violate('use-after-free', `${kind} in a destroyed domain`);
      return new Region(this, kind, memory, ceiling, { domain, access });
    };
    this.domains.add(domain);
    return domain;
  }

  createCq(entries, ceiling) {
    this.#enter('createCq');
    return new CompletionQueue(this, entries, ceiling);
  }

  createQueuePair(options, ceiling) {
    this.#enter('createQueuePair');
    return new QueuePair(this, options, ceiling);
  }

  allocate(length, ceiling, access) {
    this.#enter('allocate');
    return new Region(this, 'allocate', length, ceiling, { access });
  }

  register(bytes, ceiling) {
    this.#enter('register');
    return new Region(this, 'register', bytes, ceiling);
  }

  queueReceive(qp, wrId, region, offset, length) {
    this.#queue({ kind: 'receive', qp, wrId, region, offset, length, signalled: true });
  }

  queueSend(qp, wrId, region, offset, length, flags) {
    const [signalled, inline] = [(flags & SIGNALLED) !== 0, (flags & INLINE) !== 0];
    this.#queue({ kind: 'send', qp, wrId, region, offset, length, signalled, inline });
  }

  queueTransfer(qp, wrId, flags, region, offset, length, key, address) {
    const [kind, inline] = [flags & READ ? 'read' : 'write', (flags & INLINE) !== 0];
    this.#queue({ kind, qp, wrId, region, offset, length, signalled: (flags & SIGNALLED) !== 0, inline, address, key });
  }

  submit() {
    this.#enterOpen('submit');
    const { counts, wire } = this.host;
    const [failed, sending, receiving] = [new Map(), new Set(), new Set()];
    counts.submits++;
    for (const request of this.#queued.splice(0)) {
      const { qp, kind } = request;
      if (failed.has(qp) || !this.queuePairs.has(qp)) continue;
      (kind === 'receive' ? receiving : sending).add(qp);
      const error = this.#refusal(request) ?? qp.post(request);
      if (error) failed.set(qp, error);
      // A card starts on a request at once, and does not wait for the rest of the batch.
      else if (wire.random.chance(0.1)) wire.scheduler.runHardware();
    }
    counts.doorbells += sending.size;
    counts.receiveDoorbells += receiving.size;
    for (const [qp, error] of failed) this.#events.postFailed(qp.id, error);
  }

  poll(spinMicroseconds) {
    this.#enterOpen('poll');
    this.host.counts.polls++;
    if (spinMicroseconds > 0 && [...this.cqs].every((cq) => cq.entries.length === 0)) {
      this.host.wire.scheduler.runHardware();
    }
    let count = 0;
    this.completions.fill(0xdbdbdbdb);
    const cqs = this.host.alive && !this.ruined ? [...this.cqs] : [];
    for (const cq of this.host.wire.random.chance(0.5) ? cqs : cqs.reverse()) {
      for (const { request, status, bytes } of cq.entries.splice(0, POLL_BATCH - count)) {
        // Only a good receive has a byte count.
        const length = status === 0 && request.kind === 'receive' ? bytes : 0xdbdbdbdb;
        this.completions.set([request.qp.id, request.wrId, status, length], count++ * WORDS);
        request.qp.polled(request, status);
      }
    }
    return count;
  }

  arm() {
    this.#enterOpen('arm');
    // What lands between the last poll and now raises no event.
    this.host.wire.scheduler.runHardware();
    this.#armed = true;
  }

  setRef(keepAlive) {
    this.referenced = keepAlive && !this.closed;
    this.host.referencesChanged();
  }

  close() {
    if (this.closed) return;
    this.isClosing = true;
    for (const owned of [...this.queuePairs, ...this.cqs]) owned.destroy();
    for (const region of this.regions.values()) region.release();
    this.closed = true;
    this.host.devices.delete(this);
    this.setRef(false);
  }

  completionAdded() {
    if (!this.#armed) return;
    this.#armed = false;
    this.wake();
  }

  wake() {
    this.#completionLane.push(() => this.#callWhileTrue());
  }

  /** As the addon does, with every tick and promise run between two calls. */
  #callWhileTrue(isAtTopLevel = false) {
    if (this.#isCalling || this.closed) return;
    const next = this.#events.completion(isAtTopLevel);
    this.#isCalling = next > 0;
    if (!this.#isCalling) return;
    queueMicrotask(() =>
      process.nextTick(() => {
        this.#isCalling = false;
        this.#callWhileTrue(next === 2);
      }),
    );
  }

  /** @param {QueuePair} qp @param {string} reason */
  reportFailure(qp, reason) {
    this.#asyncLane.push(() => this.queuePairs.has(qp) && this.#events.queuePairFailed(qp.id, reason));
  }

  /** @param {string} reason */
  ruin(reason) {
    if (this.ruined) return;
    this.ruined = true;
    for (const qp of this.queuePairs) qp.link.abort();
    this.#asyncLane.push(() => this.#events.fatal(reason));
  }

  #enterOpen(call) {
    if (this.closed) throw this.host.violate('use-after-free', `${call} on a closed device`);
    this.host.enter(call);
  }

  #enter(call) {
    this.#enterOpen(call);
    if (this.ruined) throw errno('EIO', call);
  }

  #queue(request) {
    const { kind, qp, wrId, region, offset, length } = request;
    const { host } = this;
    if (!this.queuePairs.has(qp)) throw host.violate('use-after-free', `a ${kind} for a destroyed queue pair`);
    if (region.device !== this) throw host.violate('bounds', `a ${kind} with another device's memory`);
    if (region.domain !== qp.domain) throw host.violate('bounds', `a ${kind} with another domain's memory`);
    if (wrId >>> 0 !== wrId && (wrId | 0) !== wrId) throw host.violate('bounds', `a wrId of ${wrId}`);
    if (
      !(
        Number.isInteger(offset + length) &&
        offset >= region.start &&
        length >= 0 &&
        offset + length <= region.start + region.length
      )
    ) {
      throw host.violate('bounds', `a ${kind} of ${length} bytes at ${offset}, in a region of ${region.length}`);
    }
    if (kind === 'read' && length > 0 && qp.link.isIwarp && !(region.access & REMOTE_WRITE)) {
      throw host.violate('read-target', 'the target of a READ has no remote write access');
    }
    if (kind !== 'read' && region.kind !== 'allocate' && (kind === 'receive' || region.kind !== 'register'))
      throw host.violate('bounds', `a ${kind} outside a pool`);
    if (request.signalled) qp.outstanding++;
    this.#queued.push(request);
  }

  #refusal({ kind, region }) {
    if (region.released) return this.host.violate('use-after-free', `a ${kind} in released memory`);
    if (this.ruined) return errno('EIO', 'post');
    // The doorbell of a send is a write() on the device's descriptor.
    if (kind !== 'receive' && !this.credentialsHold()) return errno('EACCES', 'post');
    return this.host.plantedFault('post');
  }
}
