import type { ConnectionStats } from '@verbline/core';
import { errorCode, type Pipe, type ReceiveBuffer, socketError } from '@verbline/core/internal';
import type { DeviceContext, QpResources } from './context.js';
import { type QpAttributes, type QueuePair, SIGNALLED, Status } from './device/device.js';
import { callFailed } from './device/errors.js';
import { ticksOf } from './device/provider.js';
import type { Poller, PollTarget } from './poller/poller.js';
import { type Protocol, type WorkQueues, WR_NUMBER, WrKind } from './protocol/protocol.js';

const LOST_PATH_HINT =
  'Check that the peer is up and the RDMA path works: link state, GIDs, MTU, and firewalls (RoCE uses UDP port 4791).';

/** Posting a SEND of this size at once lets the card work while the next is filled. */
const POST_AT_ONCE_BYTES = 32 * 1024;

const STATUS_NAMES = new Map<number, string>(Object.entries(Status).map(([name, status]) => [status, name]));

export interface EndpointOptions {
  port: number;
  peer: { host: string; port: number };
  /** The path in words, for errors. */
  path: string;
  pollingMicroseconds: number;
  lingerSeconds: number;
  createProtocol(queues: WorkQueues): Protocol;
}

/** Owns one queue pair: joins its protocol to the poller, says why it failed, and releases all in order. */
export class Endpoint implements Pipe, PollTarget {
  readonly qp: QueuePair;
  readonly device: string;
  readonly port: number;
  readonly pollingMicroseconds: number;
  readonly protocol: Protocol;
  readonly received: ReceiveBuffer;
  readonly endsByReset: boolean;
  path: string;
  awaitsNotify = false;
  awaitsFlush = false;
  failure: Error | undefined;
  onChange: () => void = () => {};
  /** Called as it fails, which may be before its queue pair is destroyed. */
  onAbort: () => void = () => {};
  /** Called once it holds nothing of the device. */
  onGone: () => void = () => {};
  /** Lets a connector put off destroying the queue pair while that would block. */
  deferRelease: (release: () => void) => void = (release) => release();
  readonly #context: DeviceContext;
  readonly #poller: Poller;
  readonly #resources: QpResources;
  readonly #peer: EndpointOptions['peer'];
  readonly #onRelease: ((failure: Error) => void)[] = [];
  /** The failure that takes effect once the completion queues are empty. */
  #cause: { error: Error; isVague: boolean } | undefined;
  /** False once it has failed, or is about to. */
  #isWorking = true;
  #lingerTicks: number;
  #wantsRef = true;
  #refed = false;
  #watchesPeer = false;

  constructor(context: DeviceContext, resources: QpResources, options: EndpointOptions) {
    this.#context = context;
    this.#poller = context.poller;
    this.#resources = resources;
    this.#peer = options.peer;
    this.#lingerTicks = ticksOf(options.lingerSeconds);
    this.qp = resources.qp;
    this.device = context.poller.name;
    this.port = options.port;
    this.path = options.path;
    this.pollingMicroseconds = options.pollingMicroseconds;
    this.protocol = options.createProtocol(this.#workQueues());
    this.received = this.protocol.received;
    this.endsByReset = this.protocol.endsByReset;
    this.#poller.targets.set(this.qp.id, this);
    this.setRef(true);
  }

  get peerEnded(): boolean {
    return this.protocol.peerEnded;
  }

  get pendingWrites(): number {
    return this.protocol.pendingWrites;
  }

  get progress(): number {
    return this.protocol.progress;
  }

  get isShutDown(): boolean {
    return this.protocol.isShutDown;
  }

  get holdsBuffers(): boolean {
    return this.protocol.holdsBuffers;
  }

  /** Moves the queue pair to INIT and posts its first receives, before the peer can know of it. */
  initialize(attributes: Omit<QpAttributes, 'state'>): void {
    this.qp.modify({ ...attributes, state: 'init', remoteAccess: this.protocol.parameters.reads > 0 });
    this.protocol.postReceives();
    this.#poller.device.submit();
  }

  wake(): void {
    this.#poller.requestNotify(this);
  }

  consumed(): void {
    if (!this.awaitsFlush) this.#poller.requestFlush(this);
  }

  write(chunk: Buffer): void {
    this.#poller.hasWrites = true;
    if (this.#isWorking && this.protocol.tryWrite?.(chunk)) {
      if (!this.awaitsFlush) this.#poller.requestFlush(this);
      return;
    }
    this.protocol.write(chunk);
    this.#advance();
    if (!this.#refed) this.setRef(this.#wantsRef);
  }

  shutdown(): void {
    this.protocol.shutdown();
    this.#poller.requestFlush(this);
  }

  close(): void {
    this.protocol.close();
    this.setRef(true);
    this.#poller.requestFlush(this);
  }

  reset(): void {
    this.abort(this.#resetError('this end reset the connection'));
  }

  /** Buffered bytes keep the process alive, since no kernel would send them after it. */
  setRef(wantsRef: boolean): void {
    this.#wantsRef = wantsRef;
    this.#updateRef(wantsRef || this.protocol.hasUnsent);
  }

  #updateRef(keepAlive: boolean): void {
    if (this.failure || keepAlive === this.#refed) return;
    this.#refed = keepAlive;
    this.#poller.addRef(keepAlive ? 1 : -1);
  }

  setKeepAliveInterval(seconds?: number): void {
    this.protocol.setKeepAliveInterval?.(seconds);
  }

  stats(): Pick<ConnectionStats, 'rdma'> {
    const released = this.failure && { windowBytes: 0, pinnedBytes: 0 };
    const { protocol, device, port } = this;
    const queueBytes = this.failure ? 0 : this.qp.pinnedBytes;
    return { rdma: { ...protocol.counts, device, port, queueBytes, ...protocol.window(), ...released } };
  }

  complete(wrId: number, status: number, length: number): number {
    if (this.failure) return 0;
    if (status !== Status.success) {
      this.#completionFailed(status);
      return 0;
    }
    const { protocol } = this;
    // A SEND's completion only frees a buffer, which matters to the program if a write waits.
    const isSend = (wrId & ~WR_NUMBER) === WrKind.send;
    if (!isSend || protocol.hasUnsent || !protocol.isEstablished) this.#poller.requestNotify(this);
    this.#poller.requestFlush(this);
    try {
      return protocol.complete(wrId, length);
    } catch (error) {
      this.abort(callFailed(this.device, error));
      return 0;
    }
  }

  notify(): void {
    if (this.protocol.hasUnsent) {
      this.#advance();
      this.setRef(this.#wantsRef);
    }
    this.onChange();
  }

  flush(): void {
    if (this.#isWorking) this.protocol.flush();
  }

  submitted(): void {
    if (!this.failure && this.protocol.submitted?.()) {
      this.#poller.requestNotify(this);
      this.#poller.requestFlush(this);
    }
  }

  tick(): void {
    if (!this.#isWorking || !this.protocol.isEstablished) return;
    const hasLingered = this.protocol.isClosing && this.#lingerTicks-- === 0;
    const silence = hasLingered ? 'it did not take the last bytes' : this.protocol.tick?.();
    if (silence) this.abort(this.#timeoutError(silence));
  }

  /** The set-up socket or rdma-cm says that the peer is gone. */
  disconnected(): void {
    this.#failAfterDrain(this.#resetError('the peer went away without ending the stream'), true);
  }

  postFailed(error: Error): void {
    const peerClosed = this.#context.quirks.closedPostErrors.includes(errorCode(error) ?? '');
    this.#failAfterDrain(
      peerClosed ? this.#resetError('the peer closed the connection') : callFailed(this.device, error),
    );
  }

  queuePairFailed(reason: string): void {
    this.#failAfterDrain(this.#resetError(reason));
  }

  /** Runs after the queue pair is destroyed, and before its memory goes. */
  onRelease(action: (failure: Error) => void): void {
    this.#onRelease.push(action);
  }

  abort(error: Error): void {
    if (this.failure) return;
    this.#updateRef(false);
    this.failure = error;
    this.#isWorking = false;
    this.deferRelease(() => {
      this.#resources.release();
      this.protocol.release();
      for (const action of this.#onRelease.splice(0)) action(error);
      this.#resources.memory.release();
      this.#poller.targets.delete(this.qp.id);
      this.onGone();
    });
    this.onAbort();
    this.wake();
  }

  #workQueues(): WorkQueues {
    const { qp, depth, inline, memory } = this.#resources;
    const { device } = this.#poller;
    const { signalFromBytes, probeKey, postsBySystemCall } = this.#context.quirks;
    return {
      depth,
      inline,
      memory: memory.region,
      memoryOffset: memory.offset,
      receive: (wrId, region, offset, length) => device.queueReceive(qp, wrId, region, offset, length),
      send(wrId, region, offset, length, flags) {
        device.queueSend(qp, wrId, region, offset, length, length >= signalFromBytes ? flags | SIGNALLED : flags);
        if (length >= POST_AT_ONCE_BYTES && !postsBySystemCall) device.submit();
      },
      read: (wrId, target, from) => device.queueRead(qp, wrId, target, from),
      transfer: (wrId, flags, region, offset, length, key, address) =>
        device.queueTransfer(qp, wrId, flags, region, offset, length, key, address),
      probe: (wrId) => device.queueRead(qp, wrId, memory.region, { address: 0n, key: probeKey, length: 0 }),
      requestFlush: () => this.#poller.requestFlush(this),
      disconnect: () => this.queuePairFailed('the peer closed the connection'),
    };
  }

  #advance(): void {
    if (!this.#isWorking) return;
    this.#poller.requestFlush(this);
    try {
      this.protocol.advance();
    } catch (error) {
      this.abort(error as Error);
    }
    if (this.#watchesPeer || !this.protocol.waitsForPeer) return;
    this.#watchesPeer = true;
    this.#context.watch(this.#checkPeer);
  }

  readonly #checkPeer = (): boolean => {
    if (this.#isWorking && this.protocol.checkPeer?.()) this.wake();
    this.#watchesPeer = this.#isWorking && this.protocol.waitsForPeer === true;
    return this.#watchesPeer;
  };

  /** Aborts once the completions that came before have been taken. A precise cause replaces a vague one meanwhile. */
  #failAfterDrain(error: Error, isVague = false): void {
    if (this.failure) return;
    this.#isWorking = false;
    const earlier = this.#cause;
    if (!earlier || (earlier.isVague && !isVague)) this.#cause = { error, isVague };
    if (!earlier) this.#poller.afterDrain(() => this.abort(this.#cause?.error ?? error));
  }

  #completionFailed(status: number): void {
    if (status === Status.flushed) {
      // A flush only follows from something else, which is reported in its place if it shows.
      if (this.#isWorking) this.disconnected();
    } else if (status === Status.retriesExceeded) {
      this.#failAfterDrain(this.#timeoutError('its device did not acknowledge'));
    } else {
      this.queuePairFailed(`a request failed with status ${status} (${STATUS_NAMES.get(status) ?? 'other'})`);
    }
  }

  #resetError(detail: string): Error {
    return this.#error('ECONNRESET', detail, this.protocol.resetHint);
  }

  #timeoutError(reason: string): Error {
    return this.#error('ETIMEDOUT', `${reason} (${this.path})`, LOST_PATH_HINT);
  }

  #error(code: string, detail: string, hint: string | undefined): Error {
    return socketError(code, this.protocol.isEstablished ? 'read' : 'connect', this.#peer, { detail, hint });
  }
}
