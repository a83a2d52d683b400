import type { Socket } from 'node:net';
import { MAX_TRANSFER_BYTES } from '@verbline/core/backend/one-sided';
import { setImmediate } from '@verbline/core/util/timers';
import { type Region, type RemoteByte, SIGNALLED } from '../../device/device.js';
import { Endpoint, type EndpointOptions, type WindowStats } from '../../endpoint.js';
import type { MemoryAccount } from '../../memory/account.js';
import { Keepalive } from '../../protocol/keepalive.js';
import { type HandshakeKind, type QpParameters, WrKind } from '../../protocol/protocol.js';
import { type CarrierOptions, RdmaCarrier } from './carrier.js';
import { decodeOpen, decodeOpened, encodeOpen, encodeOpened, type PathLimits } from './handshake.js';

/** The one SEND, by which the owner learns that the path works. */
const HELLO_BYTES = 1;

/** Either end of a region's queue pair. It carries no byte stream. */
export abstract class RegionEndpoint extends Endpoint {
  readonly parameters: QpParameters & PathLimits;
  readonly progress = 0;
  holdsBuffers = true;
  carrier: RdmaCarrier | undefined;
  /** For the requests that a device cannot serve. */
  socket!: Socket;

  constructor(options: EndpointOptions, { reads, mtu }: PathLimits) {
    super(options);
    this.parameters = { reads, mtu, maxMtu: mtu, rnrRetry: 0 };
  }

  start(): void {}
  write(): void {}
  flush(): void {}
  protected postReceives(): void {}
  protected age(): void {}

  override adopt(socket: Socket): void {
    this.socket = socket.pause();
    for (const event of ['end', 'error', 'close']) socket.on(event, () => this.disconnected());
    // A disconnect can overtake the socket's last requests, which get one more turn to be read.
    this.onRelease(() => setImmediate(() => setImmediate(() => socket.destroy())));
  }

  shutdown(): void {
    this.isShutDown = true;
  }

  close(): void {
    this.queuePairFailed('the peer closed the connection');
  }

  protected release(): void {
    this.holdsBuffers = false;
    this.carrier?.release();
  }

  protected window(): WindowStats {
    return { windowBytes: 0, peakWindowBytes: 0, pinnedBytes: this.queues.memory.bytes.length };
  }

  protected negotiate({ reads, mtu }: PathLimits): void {
    const ours = this.parameters;
    Object.assign(ours, { reads: Math.min(reads, ours.reads), mtu: Math.min(mtu, ours.mtu) });
  }
}

/** The owner's end. Its device serves the peer, and its socket's keepalive finds one that has died. */
export class OwnerEndpoint extends RegionEndpoint {
  constructor(
    options: EndpointOptions,
    limits: PathLimits,
    readonly region: RemoteByte,
  ) {
    super(options, limits);
  }

  handshake(): Buffer {
    return encodeOpened(this.parameters, this.region);
  }

  agree(_kind: HandshakeKind, record: Buffer): void {
    this.negotiate(decodeOpen(record));
  }

  complete(): void {
    this.isEstablished = true;
    this.wake();
  }

  protected override postReceives(): void {
    this.queues.device.queueReceive(this.qp, WrKind.receive, this.queues.memory, 0, HELLO_BYTES);
  }
}

type DialerOptions = PathLimits & Omit<CarrierOptions, 'requestFlush'> & { memory: MemoryAccount };

/** The end that reads and writes. It is established once the owner's device has answered a probe. */
export class DialerEndpoint extends RegionEndpoint {
  readonly #options: DialerOptions & CarrierOptions;
  readonly #secret: Buffer;
  readonly #keepalive: Keepalive;
  #isProbing = false;

  constructor(common: EndpointOptions, options: DialerOptions, secret: Buffer) {
    super(common, options);
    this.#secret = secret;
    this.#options = { ...options, requestFlush: () => this.poller.requestFlush(this) };
    this.#keepalive = new Keepalive(common.settings, this.host, 0);
    this.#keepalive.askKernel = (isOn) => this.context.provider.probeSocket(this.socket, isOn);
  }

  handshake(): Buffer {
    return encodeOpen(this.parameters, this.#secret);
  }

  agree(_kind: HandshakeKind, record: Buffer): void {
    const { region, ...limits } = decodeOpened(record);
    this.negotiate(limits);
    this.carrier = new RdmaCarrier(region, this.queues, this.#options.memory, this.counts, this.#options);
  }

  override start(): void {
    if (!this.isWorking) return;
    this.queues.device.queueSend(this.qp, WrKind.send, this.queues.memory, 0, HELLO_BYTES, SIGNALLED);
    this.#keepalive.wantsProbe = true;
    this.poller.requestFlush(this);
  }

  complete(wrId: number): void {
    this.#keepalive.heardDevice = true;
    this.wake();
    if (wrId === WrKind.probe) {
      this.isEstablished = true;
      this.#isProbing = false;
    } else if (wrId !== WrKind.send) this.carrier?.complete(wrId);
  }

  override flush(): void {
    if (!this.isWorking) return;
    if (this.#keepalive.wantsProbe && !this.#isProbing) {
      this.#keepalive.wantsProbe = false;
      this.#isProbing = true;
      this.carrier?.readOneByte(WrKind.probe);
    }
    this.carrier?.flush();
  }

  uses(region: Region): boolean {
    return this.carrier?.uses(region) ?? false;
  }

  protected override age(): void {
    const silence = this.#keepalive.tick(MAX_TRANSFER_BYTES);
    if (silence) this.abort(this.timeoutError(silence));
    if (this.#keepalive.wantsProbe) this.poller.requestFlush(this);
  }
}
