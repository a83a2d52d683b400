import type { Socket } from 'node:net';
import { SIGNALLED, WRITE } from '../../device/device.js';
import { Endpoint, type EndpointOptions, type WindowStats } from '../../endpoint.js';
import type { MemoryAccount } from '../../memory/account.js';
import { Keepalive } from '../../protocol/keepalive.js';
import { type HandshakeKind, type QpParameters, type Queues, WrKind } from '../../protocol/protocol.js';
import { type CarrierOptions, MAX_DIRECT_BYTES, RdmaCarrier } from './carrier.js';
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

/** What both ends of a region's queue pair do: watch the peer's device, and close. It carries no byte stream. */
export abstract class RegionEndpoint extends Endpoint {
  readonly parameters: QpParameters;
  readonly progress = 0;
  holdsBuffers = true;
  carrier: RdmaCarrier | undefined;
  protected readonly queues: Queues;
  protected readonly limits: PathLimits;
  readonly #keepalive: Keepalive;
  #isProbing = false;

  constructor(options: EndpointOptions, limits: PathLimits) {
    super(options);
    this.queues = options.resources;
    this.limits = limits;
    this.parameters = { ...limits, maxMtu: limits.mtu, rnrRetry: 0 };
    this.#keepalive = new Keepalive(options.settings, this.host, 0);
  }

  /** Takes a completion that belongs to the set-up. */
  protected abstract setUpCompleted(): void;
  protected abstract probe(): void;

  start(): void {}
  write(): void {}

  override adopt(socket: Socket): void {
    super.adopt(socket);
    this.#keepalive.askKernel = (isOn) => this.context.provider.probeSocket(socket, isOn);
  }

  shutdown(): void {
    this.isShutDown = true;
  }

  close(): void {
    this.queuePairFailed('the peer closed the connection');
  }

  complete(wrId: number): void {
    this.#keepalive.heardDevice = true;
    this.wake();
    if (!this.isEstablished) this.setUpCompleted();
    else if (wrId === WrKind.probe) this.#isProbing = false;
    else (this.carrier as RdmaCarrier).complete(wrId);
  }

  flush(): void {
    if (!this.isWorking) return;
    if (this.#keepalive.wantsProbe && !this.#isProbing) {
      this.#keepalive.wantsProbe = false;
      this.#isProbing = true;
      this.probe();
    }
    this.carrier?.flush();
  }

  protected postReceives(): void {}

  protected age(): void {
    const silence = this.#keepalive.tick(MAX_DIRECT_BYTES);
    if (silence) this.abort(this.timeoutError(silence));
    if (this.#keepalive.wantsProbe) this.poller.requestFlush(this);
  }

  protected release(): void {
    this.holdsBuffers = false;
    this.carrier?.release();
  }

  protected window(): WindowStats {
    return { windowBytes: 0, peakWindowBytes: 0, pinnedBytes: this.queues.memory.bytes.length };
  }

  protected negotiate({ reads, mtu }: PathLimits): void {
    Object.assign(this.parameters, { reads: Math.min(reads, this.limits.reads), mtu: Math.min(mtu, this.limits.mtu) });
  }
}

/** The owner's end. After the hello it posts only probes, and its device serves the peer. */
export class OwnerEndpoint extends RegionEndpoint {
  readonly #region: RegionDescriptor;

  constructor(options: EndpointOptions, limits: PathLimits, region: RegionDescriptor) {
    super(options, limits);
    this.#region = region;
  }

  handshake(): Buffer {
    return encodeOpened(this.limits, this.#region);
  }

  agree(_kind: HandshakeKind, record: Buffer): void {
    this.negotiate(decodeOpen(record));
  }

  protected override postReceives(): void {
    this.queues.device.queueReceive(this.qp, WrKind.receive, this.queues.memory, 0, HELLO_BYTES);
  }

  protected setUpCompleted(): void {
    this.isEstablished = true;
  }

  /** An empty WRITE, since the peer may be busy sending. On iWARP it is TCP that then finds a dead host. */
  protected probe(): void {
    this.queues.device.queueTransfer(this.qp, WrKind.probe, WRITE, this.queues.memory, 0, 0, ANY_KEY, 0);
  }
}

/** The end that reads and writes. It is established once the owner's device has answered a probe. */
export class DialerEndpoint extends RegionEndpoint {
  readonly #options: CarrierOptions;
  readonly #memory: MemoryAccount;
  readonly #secret: Buffer;
  #setUpRequests = 0;

  constructor(
    common: EndpointOptions,
    options: PathLimits & Omit<CarrierOptions, 'requestFlush'>,
    memory: MemoryAccount,
    secret: Buffer,
  ) {
    super(common, { reads: options.reads, mtu: options.mtu });
    this.#options = { ...options, requestFlush: () => this.poller.requestFlush(this) };
    this.#memory = memory;
    this.#secret = secret;
  }

  handshake(): Buffer {
    return encodeOpen(this.limits, this.#secret);
  }

  agree(_kind: HandshakeKind, record: Buffer): void {
    const { region, ...limits } = decodeOpened(record);
    this.negotiate(limits);
    this.carrier = new RdmaCarrier(region, this.queues, this.#memory, this.counts, this.#options);
  }

  override start(): void {
    if (!this.isWorking) return;
    this.#setUpRequests = 2;
    this.queues.device.queueSend(this.qp, WrKind.send, this.queues.memory, 0, HELLO_BYTES, SIGNALLED);
    this.probe();
    this.poller.requestFlush(this);
  }

  protected setUpCompleted(): void {
    this.isEstablished = --this.#setUpRequests === 0;
  }

  protected probe(): void {
    this.carrier?.probe(WrKind.probe);
  }
}
