import type { RdmaConnectionStats } from '@verbline/core';
import { ReceiveBuffer } from '@verbline/core/internal';
import { SIGNALLED, WRITE } from '../../device/device.js';
import {
  type HandshakeKind,
  type Protocol,
  type QpParameters,
  type SharedMemory,
  type WorkQueues,
  WR_NUMBER,
  WrKind,
  zeroCounts,
} from '../protocol.js';
import { Keepalive, type KeepaliveTimes } from '../v1/keepalive.js';
import { type CarrierOptions, RdmaCarrier } from './carrier.js';
import {
  decodeOpen,
  decodeOpened,
  encodeOpen,
  encodeOpened,
  type PathLimits,
  type RegionDescriptor,
} from './handshake.js';

/** The one SEND, by which the owner learns that it may probe: on iWARP the dialler must be the first to transmit. */
const HELLO_BYTES = 1;
/** No device checks the key of an empty WRITE, but some take 0 for a reserved one. */
const ANY_KEY = 1;
const NO_SUFFIX = new Uint8Array(0);

export interface OneSidedOptions {
  limits: PathLimits;
  keepalive: KeepaliveTimes;
}

/** What both ends of a region's queue pair do: watch the peer's device, and close. It carries no byte stream. */
export abstract class OneSidedProtocol implements Protocol {
  readonly received = new ReceiveBuffer();
  readonly counts = zeroCounts();
  readonly parameters: QpParameters;
  readonly isOneSided = true;
  readonly isClosing = false;
  readonly peerEnded = false;
  readonly pendingWrites = 0;
  readonly hasUnsent = false;
  readonly progress = 0;
  readonly endsByReset = false;
  isEstablished = false;
  isShutDown = false;
  holdsBuffers = true;
  carrier: RdmaCarrier | undefined;
  protected readonly queues: WorkQueues;
  protected readonly limits: PathLimits;
  readonly #keepalive: Keepalive;
  #isProbing = false;

  constructor(queues: WorkQueues, { limits, keepalive }: OneSidedOptions) {
    this.queues = queues;
    this.limits = limits;
    this.parameters = { ...limits, maxMtu: limits.mtu, rnrRetry: 0 };
    this.#keepalive = new Keepalive(keepalive);
  }

  abstract handshake(kind: HandshakeKind, suffix?: Uint8Array): Buffer;
  abstract agree(kind: HandshakeKind, record: Buffer): void;
  /** Takes a completion that belongs to the set-up. */
  protected abstract setUpCompleted(): void;
  protected abstract probe(): void;

  postReceives(): void {}
  start(): void {}
  write(): void {}
  advance(): void {}

  shutdown(): void {
    this.isShutDown = true;
  }

  close(): void {
    this.queues.disconnect();
  }

  complete(wrId: number): number {
    this.#keepalive.deviceAnswered();
    if (!this.isEstablished) this.setUpCompleted();
    else if ((wrId & ~WR_NUMBER) === WrKind.probe) this.#isProbing = false;
    else return (this.carrier as RdmaCarrier).complete(wrId);
    return 0;
  }

  flush(): void {
    if (this.#keepalive.wantsProbe && !this.#isProbing) {
      this.#keepalive.wantsProbe = false;
      this.#isProbing = true;
      this.probe();
    }
    this.carrier?.flush();
  }

  tick(): string | undefined {
    const silence = this.#keepalive.tick();
    if (this.#keepalive.wantsProbe) this.queues.requestFlush();
    return silence;
  }

  release(): void {
    this.holdsBuffers = false;
    this.carrier?.release();
  }

  window(): Pick<RdmaConnectionStats, 'windowBytes' | 'peakWindowBytes' | 'pinnedBytes'> {
    return { windowBytes: 0, peakWindowBytes: 0, pinnedBytes: this.queues.memory.bytes.length };
  }

  protected negotiate({ reads, mtu }: PathLimits): void {
    Object.assign(this.parameters, { reads: Math.min(reads, this.limits.reads), mtu: Math.min(mtu, this.limits.mtu) });
  }
}

/** The owner's end. After the hello it posts only probes, and its device serves the peer. */
export class OwnerProtocol extends OneSidedProtocol {
  readonly #region: RegionDescriptor;

  constructor(queues: WorkQueues, options: OneSidedOptions, region: RegionDescriptor) {
    super(queues, options);
    this.#region = region;
  }

  handshake(_kind: HandshakeKind, suffix: Uint8Array = NO_SUFFIX): Buffer {
    return encodeOpened(this.limits, this.#region, suffix);
  }

  agree(_kind: HandshakeKind, record: Buffer): void {
    this.negotiate(decodeOpen(record));
  }

  override postReceives(): void {
    this.queues.receive(WrKind.receive, this.queues.memory, 0, HELLO_BYTES);
  }

  protected setUpCompleted(): void {
    this.isEstablished = true;
  }

  /** An empty WRITE, since the peer may be busy sending. On iWARP it is TCP that then finds a dead host. */
  protected probe(): void {
    this.queues.transfer(WrKind.probe, WRITE, this.queues.memory, 0, 0, ANY_KEY, 0);
  }
}

/** The end that reads and writes. It is established once the owner's device has answered a probe. */
export class DiallerProtocol extends OneSidedProtocol {
  readonly #options: CarrierOptions;
  readonly #memory: SharedMemory;
  readonly #secret: Buffer;
  #setUpRequests = 0;

  constructor(queues: WorkQueues, options: OneSidedOptions & CarrierOptions, memory: SharedMemory, secret: Buffer) {
    super(queues, options);
    this.#options = options;
    this.#memory = memory;
    this.#secret = secret;
  }

  handshake(_kind: HandshakeKind, suffix: Uint8Array = NO_SUFFIX): Buffer {
    return encodeOpen(this.limits, this.#secret, suffix);
  }

  agree(_kind: HandshakeKind, record: Buffer): void {
    const { region, ...limits } = decodeOpened(record);
    this.negotiate(limits);
    this.carrier = new RdmaCarrier(region, this.queues, this.#memory, this.counts, this.#options);
  }

  override start(): void {
    if (!this.holdsBuffers) return;
    this.#setUpRequests = 2;
    this.queues.send(WrKind.send, this.queues.memory, 0, HELLO_BYTES, SIGNALLED);
    this.probe();
    this.queues.requestFlush();
  }

  protected setUpCompleted(): void {
    this.isEstablished = --this.#setUpRequests === 0;
  }

  protected probe(): void {
    this.carrier?.probe(WrKind.probe);
  }
}
