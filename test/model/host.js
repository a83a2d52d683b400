import { markAsUntransferable } from 'node:worker_threads';
import { dialTcp, listenTcp } from '../../packages/core/dist/transport/tcp.js';
import { CmChannel } from './cm-channel.js';
import { Device } from './device.js';
import { errno } from './errno.js';
import { gidTable } from './gids.js';
import { profiles } from './profiles.js';
import { tcpOf } from './tcp.js';

const NETDEV = 'eth0';

/**
 * @typedef {object} HostOptions
 * @property {keyof typeof profiles} profile
 * @property {string[]} [addresses] Loopback's by default, on every host, since set-up over TCP uses real sockets.
 * @property {number} [lockLimit] RLIMIT_MEMLOCK in bytes.
 * @property {number} [pageBytes]
 * @property {boolean} [ipoib] Whether its addresses are on an InfiniBand port, as rdma-cm needs.
 * @property {number[]} [pkeys] An InfiniBand port's partition keys.
 * @property {number} [pkey] The partition of its IPoIB interface.
 * @property {number} [serviceLevel] What the subnet manager gives rdma-cm.
 * @property {boolean} [lateSendCompletions] Holds them back for as long as anything else can happen.
 */

/** One process on a machine with one card: the `Provider` that it sees, and what a test can do to it. */
export class Host {
  counts = {
    /** Calls that would cross into the addon. */
    calls: 0,
    submits: 0,
    polls: 0,
    /** Posts of a chain to a send queue. */
    doorbells: 0,
    receiveDoorbells: 0,
    sends: 0,
    sentBytes: 0,
    reads: 0,
    readBytes: 0,
    writes: 0,
    peakPinnedBytes: 0,
    registrations: 0,
  };
  /** @type {Set<Device>} */
  devices = new Set();
  /** @type {Set<CmChannel>} */
  channels = new Set();
  /** Under a virtual clock. */
  sockets = new Set();
  isFrozen = false;
  pinnedBytes = 0;
  /** Of those, what `allocate` gave. The model never learns that one was collected. */
  allocatedBytes = 0;
  credentials = 0;
  /** Counts the times that a bond has moved its addresses to another device. */
  failovers = 0;
  linkUp = true;
  tcpIsUp = true;
  /** Whether it leaves ARP and neighbour discovery for its GIDs unanswered. */
  isSilentNeighbour = false;
  /** False once it has crashed or been killed. Its JavaScript runs on, but hears nothing and is not judged. */
  alive = true;
  removed = false;
  /**
   * Sees what the host sends, and may return other bytes to go in their place.
   * @type {((bytes: Buffer, what: 'send' | 'connect' | 'accept' | 'reject', to: Host) => Buffer | undefined) | undefined}
   */
  tamper;
  #faults = new Map();
  #timers = 0;
  #keepAlive;

  /** @param {import('./wire.js').Wire} wire @param {number} serial @param {HostOptions} options */
  constructor(wire, serial, { profile, addresses = ['127.0.0.1', '::1'], lockLimit = Infinity, ...options }) {
    if (!profiles[profile]) throw new Error(`No profile ${profile}; there are ${Object.keys(profiles).join(', ')}`);
    this.wire = wire;
    this.name = `host ${serial} (${profile})`;
    this.profile = profiles[profile];
    const isInfiniBand = this.profile.kind === 'infiniband';
    this.lid = isInfiniBand ? serial : (this.profile.lid ?? 0);
    this.pageBytes = options.pageBytes ?? 4096;
    this.pkeys = options.pkeys ?? [0xffff];
    this.pkey = options.pkey ?? this.pkeys[0];
    this.serviceLevel = options.serviceLevel ?? 0;
    this.ipoib = isInfiniBand && (options.ipoib ?? false);
    this.hasCm = this.ipoib || !isInfiniBand;
    this.addresses = addresses;
    this.gids = gidTable(this.profile.kind, serial, NETDEV, addresses);
    this.lockLimit = lockLimit;
    this.lateSendCompletions = options.lateSendCompletions ?? false;
    this.provider = this.#provider();
  }

  /** What is open now. All are 0 once everything has been given back. */
  live() {
    const total = (owners, part) => [...owners].reduce((sum, owner) => sum + owner[part].size, 0);
    return {
      devices: this.devices.size,
      cqs: total(this.devices, 'cqs'),
      queuePairs: total(this.devices, 'queuePairs'),
      domains: total(this.devices, 'domains'),
      regions: total(this.devices, 'regions'),
      channels: this.channels.size,
      cmIds: total(this.channels, 'ids'),
      sockets: this.sockets.size,
      timers: this.#timers,
      pinnedBytes: this.pinnedBytes - this.allocatedBytes,
    };
  }

  /** Whether anything of it would keep a process from exiting. */
  get isRunning() {
    return this.alive && !this.isFrozen;
  }

  /** Its process hears of nothing, while its device and kernel go on. Gives the function that undoes it. */
  freeze() {
    this.isFrozen = true;
    return () => {
      this.isFrozen = false;
      this.wire.scheduler.wakeBlocked();
    };
  }

  get keepsProcessAlive() {
    return [...this.devices].some((owner) => owner.referenced);
  }

  /** Drops every packet, even those to itself, and returns the function that restores the link. */
  cutLink({ sparesTcp = false } = {}) {
    const setLink = (up) => {
      this.linkUp = up;
      this.tcpIsUp = up || sparesTcp;
      this.wire.linksChanged();
    };
    setLink(false);
    return () => setLink(true);
  }

  /** Loses power: no peer is told. */
  crash() {
    this.alive = false;
    this.cutLink();
  }

  /** SIGKILL: the kernel takes its queue pairs and ids down. */
  kill() {
    this.alive = false;
    for (const device of this.devices) for (const qp of device.queuePairs) qp.link.abort();
    for (const channel of this.channels) for (const id of channel.ids) id.hangUp();
    for (const socket of this.sockets) socket.closeInKernel();
  }

  /** Also the way to make a dead host's JavaScript let go. */
  removeDevice() {
    this.removed = true;
    for (const device of this.devices) device.ruin('the device was removed');
    for (const channel of this.channels) for (const id of channel.ids) id.deviceRemoved();
  }

  failOver() {
    this.failovers++;
    for (const channel of this.channels) for (const id of channel.ids) id.addressChanged();
  }

  /** As `setuid` does. */
  changeCredentials() {
    this.credentials++;
  }

  /**
   * Lets `after` more of these calls succeed, and fails the next `times`.
   * @param {'post' | 'open' | 'createCq' | 'createQueuePair' | 'modify' | 'allocate' | 'register'} call
   */
  fail(call, { after = 0, times = 1, code = 'ENOMEM' } = {}) {
    this.#faults.set(call, { after, times, code });
  }

  /** The error that was planted for this call, if its turn has come. @param {string} call */
  plantedFault(call) {
    const fault = this.#faults.get(call);
    return fault && fault.after-- <= 0 && fault.times-- > 0 ? errno(fault.code, call) : undefined;
  }

  /** Reports a broken rule, and gives the error that a device would. @param {string} rule @param {string} detail */
  violate(rule, detail, code = 'EINVAL') {
    const message = `${this.name} broke the rule "${rule}": ${detail} (seed ${this.wire.seed})`;
    if (this.alive) this.wire.report(Object.assign(new Error(message), { rule, host: this }));
    return errno(code, detail);
  }

  /** Begins a call that would cross into the addon. @param {string} call */
  enter(call) {
    this.counts.calls++;
    this.wire.scheduler.activity++;
    const fault = this.plantedFault(call);
    if (fault) throw fault;
  }

  /** @param {number} bytes @param {number} ceiling @param {string} call */
  pin(bytes, ceiling, call) {
    if (bytes === 0) return;
    if (this.lockLimit === 0) throw errno('EPERM', call);
    if (this.pinnedBytes + bytes > ceiling) throw errno('ENOMEM', 'budget');
    if (this.pinnedBytes + bytes > this.lockLimit) throw errno('ENOMEM', call);
    this.pinnedBytes += bytes;
    this.counts.peakPinnedBytes = Math.max(this.counts.peakPinnedBytes, this.pinnedBytes);
  }

  /** On a real clock, a reference holds the event loop as a watched descriptor would. */
  referencesChanged() {
    clearInterval(this.#keepAlive);
    if (this.keepsProcessAlive && this.alive && !('now' in this.wire.clock)) {
      this.#keepAlive = setInterval(() => {}, 2 ** 30);
    }
  }

  #every(milliseconds, tick) {
    let cancel;
    const start = () => {
      cancel = this.wire.clock.after(milliseconds, () => {
        start();
        if (!this.isFrozen) tick();
      });
    };
    start();
    this.#timers++;
    return () => {
      if (cancel) this.#timers--;
      cancel?.();
      cancel = undefined;
    };
  }

  /** @returns {import('../../packages/verbs/src/device/provider.js').Provider} */
  #provider() {
    const { device: name, kind } = this.profile;
    const gids = (device, port) => (device === name && port === 1 && !this.removed ? this.gids : []);
    const link = this.ipoib ? { portGid: this.gids[0].raw, pkey: this.pkey } : {};
    const gone = { usable: false, reason: 'no RDMA device', hint: 'The test has removed it.' };
    return {
      probe: () => (this.removed ? gone : { usable: true }),
      ports: () => (this.removed ? [] : [{ device: name, port: 1, kind, state: 'ACTIVE' }]),
      driverOf: () => this.profile.driver,
      gids,
      gid: (device, port, index) => gids(device, port).find((gid) => gid.index === index),
      pkeys: () => this.pkeys,
      portStats: ({ device, port }) => {
        return { device, port, counters: { port_xmit_packets: this.counts.sends + this.counts.reads } };
      },
      addresses: () =>
        this.addresses.map((address) => ({
          netdev: NETDEV,
          address,
          prefix: address.includes(':') ? 64 : 24,
          ...link,
        })),
      lockLimit: () => this.lockLimit,
      pinnedBytes: () => this.pinnedBytes,
      allocate: (length, ceiling) => {
        this.pin(length, ceiling, 'allocateBuffer');
        this.allocatedBytes += length;
        return Buffer.allocUnsafeSlow(length).fill(0);
      },
      map: (length) => {
        const bytes = Buffer.alloc(length);
        // As Node does for an addon's memory.
        markAsUntransferable(bytes.buffer);
        return bytes;
      },
      open: (device, events, quirks) => {
        this.enter('open');
        if (device !== name || this.removed) throw errno('ENODEV', 'open');
        return new Device(this, events, quirks);
      },
      openCm: (onFailure) => new CmChannel(this, onFailure),
      ...(!this.wire.usesRealTcp ? tcpOf(this) : { dialTcp, listenTcp, probeSocket: () => Infinity }),
      every: (milliseconds, tick) => this.#every(milliseconds, tick),
    };
  }
}
