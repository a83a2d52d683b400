import type { Socket } from 'node:net';
import type { ConnectionStats, RdmaConnectionStats } from '@verbline/core/api/stats';
import type { Pipe } from '@verbline/core/socket/pipe';
import { ReceiveBuffer } from '@verbline/core/socket/receive-buffer';
import { errorCode, socketError } from '@verbline/core/util/errors';
import type { DeviceContext, QpResources } from './context.js';
import { type QpAttributes, type QueuePair, Status } from './device/device.js';
import { callFailed } from './device/errors.js';
import type { CompletionTarget, Poller } from './poller/poller.js';
import type { HostSilence } from './protocol/keepalive.js';
import { type HandshakeKind, type QpParameters, zeroCounts } from './protocol/protocol.js';
import type { VerbsSettings } from './settings.js';

const LOST_PATH_HINT =
  'Check that the peer is up and the RDMA path works: link state, GIDs, MTU, and firewalls (RoCE uses UDP port 4791).';

const STATUS_NAMES = new Map<number, string>(Object.entries(Status).map(([name, status]) => [status, name]));

export interface EndpointOptions {
  context: DeviceContext;
  resources: QpResources;
  settings: VerbsSettings;
  port: number;
  peer: { host: string; port: number };
  /** The path in words, for errors. */
  path: string;
}

export type WindowStats = Pick<RdmaConnectionStats, 'windowBytes' | 'peakWindowBytes' | 'pinnedBytes'>;

/** Owns one queue pair: says why it failed, and releases all in order. A subclass speaks one wire on it. */
export abstract class Endpoint implements Pipe, CompletionTarget {
  readonly qp: QueuePair;
  readonly device: string;
  readonly port: number;
  readonly pollingMicroseconds: number;
  readonly received = new ReceiveBuffer();
  readonly counts = zeroCounts();
  /** Our own, until `agree` has the peer's too. */
  abstract readonly parameters: QpParameters;
  path: string;
  /** Whether the connection may be handed to the program. */
  isEstablished = false;
  /** False once its queue pair has failed, or is about to. */
  isWorking = true;
  /** Set by whoever waits for its release, which then keeps the process alive. */
  isAwaited = false;
  awaitsNotify = false;
  awaitsFlush = false;
  peerEnded = false;
  pendingWrites = 0;
  isShutDown = false;
  failure: Error | undefined;
  onChange: () => void = () => {};
  /** Called as it fails, which is before its queue pair is destroyed. */
  onAbort: () => void = () => {};
  /** Called once it holds nothing of the device. */
  onGone: () => void = () => {};
  /** Lets a connector put off destroying the queue pair while that would block. */
  deferRelease: (release: () => void) => void = (release) => release();
  protected readonly context: DeviceContext;
  protected readonly poller: Poller;
  protected readonly host: HostSilence;
  /** The likely causes of a reset, if they are not TCP's. */
  protected readonly resetHint: string | undefined;
  protected readonly queues: QpResources;
  readonly #peer: EndpointOptions['peer'];
  readonly #onRelease: ((failure: Error) => void)[] = [];
  /** The failure that takes effect once the completion queues are empty. */
  #cause: { error: Error; isVague: boolean } | undefined;
  #isDraining = false;
  #keepsAlive = false;

  constructor({ context, resources, settings, port, peer, path }: EndpointOptions) {
    this.context = context;
    this.poller = context.poller;
    this.host = context.countPeer(peer.host, 1);
    this.queues = resources;
    this.#peer = peer;
    this.qp = resources.qp;
    this.device = context.poller.name;
    this.port = port;
    this.path = path;
    this.pollingMicroseconds = settings.ms_async_rdma_polling_us;
    this.poller.targets.set(this.qp.id, this);
    this.setRef(true);
  }

  /** Whether it has failed, and a connector holds its queue pair back. */
  get isAbandoned(): boolean {
    return this.failure !== undefined && !this.#isDraining;
  }

  abstract get progress(): number;
  /** Our record for the set-up. */
  abstract handshake(kind: HandshakeKind): Buffer;
  /** Takes the peer's record. */
  abstract agree(kind: HandshakeKind, record: Buffer): void;
  /** At the dialling end, once the queue pair can send. */
  abstract start(): void;
  abstract write(chunk: Buffer): void;
  abstract shutdown(): void;
  abstract close(resets: boolean): void;
  abstract complete(wrId: number, length: number): void;
  abstract flush(): void;
  protected abstract postReceives(): void;
  /** Runs each tick while the connection is established. */
  protected abstract age(): void;
  /** Gives back what it holds of shared memory, once the queue pair is destroyed. */
  protected abstract release(): void;
  protected abstract window(): WindowStats;

  /** Takes over the socket that carried the set-up. Its end is the connection's. */
  adopt(socket: Socket): void {
    for (const event of ['data', 'end', 'error']) socket.on(event, () => this.disconnected());
    this.onRelease(() => socket.destroy());
  }

  /** Moves the queue pair to INIT and posts its first receives, before the peer can know of it. */
  initialize(attributes: Omit<QpAttributes, 'state'>): void {
    this.qp.modify({ ...attributes, state: 'init', remoteAccess: this.parameters.reads > 0 });
    this.postReceives();
    this.poller.device.submit();
  }

  wake(): void {
    this.poller.requestNotify(this);
  }

  atTopLevel(action: () => void): void {
    this.poller.atTopLevel(action);
  }

  consumed(): void {
    if (!this.awaitsFlush) this.poller.requestFlush(this);
  }

  notify(): void {
    if (!this.awaitsFlush) this.poller.requestFlush(this);
    this.onChange();
  }

  setRef(isWanted: boolean): void {
    const keepsAlive = (isWanted || this.isAwaited) && this.poller.targets.has(this.qp.id);
    if (keepsAlive === this.#keepsAlive) return;
    this.#keepsAlive = keepsAlive;
    this.poller.addRef(keepsAlive ? 1 : -1);
  }

  stats(): Pick<ConnectionStats, 'rdma'> {
    const released = this.failure && { windowBytes: 0, pinnedBytes: 0, queueBytes: 0 };
    const { counts, device, port } = this;
    return { rdma: { ...counts, device, port, queueBytes: this.qp.pinnedBytes, ...this.window(), ...released } };
  }

  tick(): void {
    if (!this.failure && this.isEstablished) this.age();
  }

  /** A completion that failed, or any after the connection has. */
  completeWithError(status: number): void {
    if (this.#isDraining && this.qp.outstanding === 0) this.poller.afterDrain(() => this.#destroy());
    if (this.failure) return;
    if (status === Status.flushed) {
      // A flush only follows from something else, which is reported in its place if it shows.
      if (this.isWorking) this.disconnected();
    } else if (status === Status.retriesExceeded) {
      this.#failAfterDrain(this.timeoutError('its device did not acknowledge'));
    } else {
      this.queuePairFailed(`a request failed with status ${status} (${STATUS_NAMES.get(status) ?? 'other'})`);
    }
  }

  /** rdma-cm, the socket or a flush says that the peer's queue pair is gone. */
  disconnected(): void {
    this.#failAfterDrain(this.resetError('the peer went away without ending the stream'), true);
  }

  postFailed(error: Error): void {
    const peerClosed = this.context.quirks.closedPostErrors.includes(errorCode(error) ?? '');
    this.#failAfterDrain(
      peerClosed ? this.resetError('the peer closed the connection') : callFailed(this.device, error),
    );
  }

  queuePairFailed(reason: string): void {
    this.#failAfterDrain(this.resetError(reason));
  }

  /** Runs after the queue pair is destroyed, and before its memory goes. */
  onRelease(action: (failure: Error) => void): void {
    this.#onRelease.push(action);
  }

  /** Keeps the process alive until the queue pair is destroyed. */
  released(): Promise<unknown> {
    this.isAwaited = true;
    this.setRef(true);
    return new Promise((resolve) => this.onRelease(resolve));
  }

  abort(error: Error): void {
    if (this.failure) return;
    this.failure = error;
    this.isWorking = false;
    this.received.retain();
    if (!this.isEstablished) this.setRef(false);
    this.onAbort();
    this.deferRelease(() => this.#drain());
    this.wake();
  }

  /** For a failure that leaves no time to wait for the device. */
  abortAtOnce(error: Error): void {
    this.abort(error);
    this.poller.drain();
    this.#destroy();
  }

  /** The queue pair has failed, and the completions that came before have been taken. */
  protected lose(error: Error): void {
    this.abort(error);
  }

  protected resetError(detail: string): Error {
    return this.#error('ECONNRESET', detail, this.resetHint);
  }

  protected timeoutError(reason: string): Error {
    return this.#error('ETIMEDOUT', `${reason} (${this.path})`, LOST_PATH_HINT);
  }

  /** Some drivers leave a destroyed queue pair's completions in the shared queue, and then crash on them. */
  #drain(): void {
    const { poller, qp } = this;
    this.#isDraining = true;
    if (!poller.stopQueuePair(qp) || qp.outstanding === 0) {
      poller.afterDrain(() => this.#destroy());
      return;
    }
    // iWARP never gives back what was posted as its connection failed.
    let left = Infinity;
    this.context.watch(() => {
      if (this.#isDraining && qp.outstanding === left) poller.afterDrain(() => this.#destroy());
      left = qp.outstanding;
      return this.#isDraining;
    });
  }

  #destroy(): void {
    if (!this.#isDraining) return;
    this.#isDraining = false;
    this.queues.release();
    this.release();
    for (const action of this.#onRelease.splice(0)) action(this.failure as Error);
    this.queues.releaseMemory();
    this.poller.targets.delete(this.qp.id);
    this.context.countPeer(this.#peer.host, -1);
    this.setRef(false);
    this.wake();
    this.onGone();
  }

  /** A precise cause replaces a vague one until the completion queues are empty. */
  #failAfterDrain(error: Error, isVague = false): void {
    if (this.failure) return;
    this.isWorking = false;
    const earlier = this.#cause;
    if (!earlier || (earlier.isVague && !isVague)) this.#cause = { error, isVague };
    if (!earlier) this.poller.afterDrain(() => this.lose(this.#cause?.error ?? error));
  }

  #error(code: string, detail: string, hint: string | undefined): Error {
    return socketError(code, this.isEstablished ? 'read' : 'connect', this.#peer, { detail, hint });
  }
}
