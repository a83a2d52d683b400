import { errno } from './errno.js';
import { Link, Status } from './link.js';
import { POISON } from './region.js';
import { badTransition } from './transitions.js';

/**
 * @typedef {object} Request
 * @property {'send' | 'receive' | 'read' | 'write'} kind
 * @property {QueuePair} qp
 * @property {number} wrId
 * @property {import('./region.js').Region} region
 * @property {number} offset
 * @property {number} length
 * @property {boolean} signalled
 * @property {boolean} [inline]
 * @property {Buffer} [posted] The bytes of a SEND or WRITE as they were when it was posted.
 * @property {number} [address]
 * @property {number} [key]
 * @property {boolean} [done]
 */

/** The two queues and their slots. What crosses the wire is the `Link`'s job. */
export class QueuePair {
  /** @type {'reset' | 'init' | 'rtr' | 'rts' | 'error'} */
  state = 'reset';
  /** @type {Partial<import('../../packages/verbs/src/device/device.js').QpAttributes>} */
  attributes = {};
  /** Receives that the device has yet to fill. @type {Request[]} */
  receives = [];
  /** SENDs and READs that the device has yet to complete. @type {Request[]} */
  working = [];
  /** Set by rdma-cm. @type {import('./cm-id.js').CmId | undefined} */
  cmId;
  /** The accepting side must hear from the dialer before it sends. */
  mustListenFirst = false;
  outstanding = 0;
  // A slot is free only once its completion, or for a SEND a later one, has been polled.
  /** @type {Request[]} */
  #sendSlots = [];
  /** @type {Set<Request>} */
  #receiveSlots = new Set();
  #options;
  #pinned;
  #retireLane;
  #isModifying = false;

  /**
   * @param {import('./device.js').Device} device
   * @param {import('../../packages/verbs/src/device/device.js').QueuePairOptions} options @param {number} ceiling
   */
  constructor(device, { cq, protection, sendDepth, receiveDepth, inline }, ceiling) {
    const { host, limits } = device;
    if (!device.cqs.has(cq)) throw host.violate('use-after-free', 'a queue pair on a destroyed CQ');
    if (![sendDepth, receiveDepth].every((depth) => depth >= 1 && depth <= limits.maxQueueDepth)) {
      throw host.violate('limits', `depths of ${sendDepth} and ${receiveDepth}`);
    }
    // No query gives the inline limit, so finding it by trial is no fault.
    const { maxInline, beyondInline = 'refuse', grantInline = (asked) => asked } = host.profile;
    if (inline > maxInline && beyondInline === 'refuse') throw errno('EINVAL', 'createQueuePair');
    if (device.queuePairs.size >= limits.maxQueuePairs) throw errno('ENOMEM', 'createQueuePair');
    this.#pinned = device.pinnedByQueue('queuePair', sendDepth, receiveDepth, inline);
    host.pin(this.#pinned, ceiling, 'createQueuePair');
    cq.promised += sendDepth + receiveDepth;
    if (cq.promised > cq.size) host.violate('cq-too-small', `${cq.promised} slots share a CQ of ${cq.size}`);
    this.#options = { cq, sendDepth, receiveDepth };
    this.#retireLane = host.wire.scheduler.lane(host.lateSendCompletions ? 'late' : 'hardware');
    this.device = device;
    this.host = host;
    this.domain = protection;
    this.id = device.nextQueuePairId++;
    this.number = host.wire.freshNumber();
    this.maxInline = beyondInline === 'echo' ? inline : Math.min(grantInline(inline), maxInline);
    this.pinnedBytes = this.#pinned + Math.ceil((sendDepth + receiveDepth) * cq.bytesPerEntry);
    this.link = new Link(this);
    device.queuePairs.add(this);
    host.wire.queuePairs.set(this.number, this);
  }

  get destroyed() {
    return !this.device.queuePairs.has(this);
  }

  async modifyOffThread(attributes, signal) {
    signal.throwIfAborted();
    this.#isModifying = true;
    await new Promise((resolve) => this.host.wire.scheduler.lane('callback').push(resolve));
    try {
      this.modify(attributes);
    } finally {
      this.#isModifying = false;
    }
  }

  modify(attributes) {
    if (this.destroyed) throw this.host.violate('use-after-free', 'a destroyed queue pair was modified');
    this.host.enter('modify');
    if (attributes.state === 'error') return this.fail();
    if (this.state === 'error') throw errno('EINVAL', 'modify');
    const problem = badTransition(this.host, this.state, attributes);
    if (problem) throw this.host.violate('attributes', problem);
    if (attributes.path) this.#checkPath(attributes.path);
    for (const [name, value] of Object.entries(attributes)) if (value !== undefined) this.attributes[name] = value;
    this.state = attributes.state;
  }

  destroy() {
    if (this.destroyed) return;
    const { cq, sendDepth, receiveDepth } = this.#options;
    this.host.enter('destroy');
    if (this.#isModifying) this.host.violate('blocking', 'destroying a queue pair waits for the call that modifies it');
    // Marvell's library follows the pointer in a leftover completion, and Chelsio's gives it to a later queue pair.
    const isLeftOver = this.receives.length > 0 || cq.entries.some(({ request }) => request.qp === this);
    if (isLeftOver && !this.device.ruined && !this.device.isClosing) {
      this.host.violate('use-after-free', 'a queue pair was destroyed before it was drained');
    }
    this.device.queuePairs.delete(this);
    this.host.wire.queuePairs.delete(this.number);
    this.link.abort();
    for (const request of [...this.#sendSlots.splice(0), ...this.#receiveSlots]) request.region.users.delete(request);
    cq.promised -= sendDepth + receiveDepth;
    this.host.pinnedBytes -= this.#pinned;
  }

  /** @param {Request} request @returns {Error | undefined} why it was not posted */
  post(request) {
    const { kind, region, offset, length } = request;
    const error = kind === 'receive' ? this.#receiveRefusal() : this.#sendRefusal(request);
    if (error) return error;
    if (this.state === 'error' && this.link.isIwarp) {
      // iWARP may refuse what is posted after a failure, or take it and never flush it.
      return this.host.wire.random.chance(0.5)
        ? errno(this.host.profile.closedPostError ?? 'ENOTCONN', 'post')
        : undefined;
    }
    // A device with no inline data ignores the flag, and reads the buffer late like any other.
    if (this.host.profile.maxInline === 0) request.inline = false;
    if (length > 0 && !request.inline) region.claim(request);
    if (kind === 'receive') {
      region.bytes.fill(POISON, offset, offset + length);
      this.#receiveSlots.add(request);
      this.receives.push(request);
    } else {
      if (kind !== 'read') request.posted = Buffer.from(region.bytes.subarray(offset, offset + length));
      this.#sendSlots.push(request);
      this.working.push(request);
    }
    if (this.state === 'error') this.#flush();
    else if (kind !== 'receive') this.link.transmit(request);
    return undefined;
  }

  /** @param {Request} request */
  complete(request, status = Status.success, bytes = 0) {
    if (request.signalled || status !== Status.success) this.#options.cq.add({ request, status, bytes });
  }

  /**
   * The send queue completes in order, except that on iWARP a SEND or WRITE may pass a READ, as on siw. It keeps no order with
   * the receive queue. @param {Request} request
   */
  finish(request) {
    request.done = true;
    this.#retireLane.push(() => {
      while (this.working[0]?.done) this.complete(this.working.shift());
      if (!this.link.isIwarp || !this.host.wire.random.chance(0.5)) return;
      const nextSend = () => this.working.findIndex(({ kind }) => kind !== 'read');
      while (this.working[nextSend()]?.done) this.complete(...this.working.splice(nextSend(), 1));
    });
  }

  /** Moves to the error state. `culprit` completes with `status`, and the rest is flushed. */
  fail(culprit, status) {
    if (this.state === 'error') return;
    this.state = 'error';
    this.#flush(culprit, status);
    this.link.stopped();
  }

  /** Goes silent: nothing more completes. */
  halt() {
    this.state = 'error';
    this.working = [];
    this.receives = [];
  }

  /** @param {Request} request @param {number} status */
  polled(request, status) {
    const upToIt = this.#sendSlots.slice(0, this.#sendSlots.indexOf(request) + 1);
    const hasPassed = (each) => this.link.isIwarp && each.kind === 'read' && request.kind !== 'read';
    const isCovered = (each) => each.kind === 'send' || !(each.signalled || hasPassed(each));
    const freed = request.kind === 'receive' ? [request] : upToIt.filter((each) => each === request || isCovered(each));
    this.#sendSlots = this.#sendSlots.filter((each) => !freed.includes(each));
    this.#receiveSlots.delete(request);
    for (const each of freed) {
      if (status === Status.success) this.checkUntouched(each);
      each.region.users.delete(each);
    }
  }

  /** A card may read a SEND's bytes again, to retransmit, at any time until it completes. @param {Request} request */
  checkUntouched(request) {
    const { posted, inline, region, offset, length } = request;
    if (!posted || inline || request.touched || posted.compare(region.bytes, offset, offset + length) === 0) return;
    request.touched = true;
    this.host.violate('memory-in-use', "a SEND's bytes were changed before its completion was polled");
  }

  #checkPath({ global, serviceLevel }) {
    const { profile, wire } = this.host;
    if (profile.needsGrh && !global) throw errno('EINVAL', 'modify');
    if (profile.serviceLevels?.includes(serviceLevel) === false) throw errno('EINVAL', 'modify');
    if (profile.kind !== 'roce') return;
    const owner = wire.hosts.find(({ gids }) => gids.some(({ raw }) => raw.equals(global.gid)));
    if (!owner?.isSilentNeighbour) return;
    if (!this.#isModifying) this.host.violate('blocking', 'the kernel waits a second for a silent neighbour');
    throw errno('ETIMEDOUT', 'modify');
  }

  #flush(culprit, status) {
    while (this.working[0]?.done && this.working[0] !== culprit) this.complete(this.working.shift());
    const queues = [this.working.splice(0), this.receives.splice(0)];
    for (const request of (this.host.wire.random.chance(0.5) ? queues : queues.reverse()).flat()) {
      this.complete(request, request === culprit ? status : Status.flushed);
    }
  }

  #receiveRefusal() {
    const { receiveDepth } = this.#options;
    if (this.state === 'reset') return this.host.violate('not-ready', 'a receive was posted before init');
    if (this.#receiveSlots.size < receiveDepth) return undefined;
    return this.host.violate('queue-overrun', `more than ${receiveDepth} receives`, 'ENOMEM');
  }

  #sendRefusal({ kind, inline, length }) {
    const { host, state } = this;
    const { sendDepth } = this.#options;
    if (state !== 'rts' && state !== 'error') return host.violate('not-ready', `a ${kind} was posted in ${state}`);
    if (state === 'rts' && this.mustListenFirst) return host.violate('acceptor-first', 'the accepting side sent first');
    if (inline && length > this.maxInline)
      return host.violate('limits', `${length} bytes inline, of ${this.maxInline}`);
    if (kind === 'read' && this.attributes.readsIssued === 0) return host.violate('limits', 'a READ, with none agreed');
    if (this.#sendSlots.length < sendDepth) return undefined;
    return host.violate('queue-overrun', `more than ${sendDepth} send slots are held`, 'ENOMEM');
  }
}
