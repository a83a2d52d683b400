import type { RdmaConnectionStats } from '@verbline/core';
import { socketError } from '@verbline/core/internal';
import { Status } from '../device.js';
import type { EngineUser } from '../engine/engine.js';
import { callFailed } from '../failures.js';
import type { Link } from './link.js';
import { ticksOf } from './liveness.js';
import { PAGE_BYTES, type Terms, Type } from './message.js';
import { Protocol } from './protocol.js';

/** Who is at the other end, for errors and statistics. */
export interface Route {
  readonly peer: { host: string; port: number };
  readonly port: number;
  /** The path in words, such as its two GIDs. */
  description: string;
}

const LOST_PATH_HINT =
  'Check that the peer is up and the RDMA path works: link state, GIDs, MTU, and firewalls (RoCE uses UDP port 4791).';

const STATUS_NAMES = new Map<number, string>(Object.entries(Status).map(([name, status]) => [status, name]));

type Phase =
  /** Receives may be posted, but nothing may be sent yet. */
  | 'silent'
  | 'live'
  /** It has failed, and waits for the completions that came before. */
  | 'draining'
  | 'released';

/** The life of one connection's queue pair, from its first receive to its release. It runs none of a program's code. */
export class Stream implements EngineUser {
  readonly link: Link;
  readonly route: Route;
  readonly protocol: Protocol;
  readonly pollingMicroseconds: number;
  awaitsNotify = false;
  awaitsFlush = false;
  /** Called whenever something may have changed. */
  notify: () => void = () => {};
  /** Why the queue pair is gone. */
  failure: Error | undefined;
  /** Lets a connector put off destroying the queue pair while that would block. */
  whenSafe: (release: () => void) => void = (release) => release();
  readonly #onAbort: () => void;
  readonly #onRelease: ((failure: Error) => void)[];
  #phase: Phase = 'silent';
  #cause: { error: Error; isVague: boolean } | undefined;
  #refed = false;
  #lingerTicks = Number.POSITIVE_INFINITY;

  constructor(link: Link, route: Route, releaseQueuePair: () => void, onAbort: () => void) {
    this.#onAbort = onAbort;
    this.link = link;
    this.route = route;
    this.pollingMicroseconds = link.settings.ms_async_rdma_polling_us;
    this.protocol = new Protocol(link, () => link.engine.requestFlush(this));
    this.#onRelease = [releaseQueuePair];
    link.engine.join(link.qp.id, this);
    this.setRef(true);
  }

  get isReleased(): boolean {
    return this.#phase === 'released';
  }

  /** Runs after the queue pair is destroyed. */
  onRelease(action: (failure: Error) => void): void {
    this.#onRelease.push(action);
  }

  /** Must come before the peer can know of the queue pair. */
  postReceives(): void {
    this.protocol.window.postBase();
    this.link.engine.device.submit();
  }

  agree(terms: Terms): void {
    this.link.terms = terms;
    this.protocol.composer.credits.begin(terms);
    this.protocol.mustSpeak = true;
  }

  /** For the dialler, which speaks first as iWARP demands. The other end answers that first message. */
  greet(): void {
    if (this.#phase === 'silent') this.#phase = 'live';
    this.link.engine.requestFlush(this);
  }

  /** Starts on a chunk, or without one goes on with the last. Says whether it is done. */
  write(chunk?: Buffer): boolean {
    const { outbox } = this.protocol;
    this.link.engine.requestFlush(this);
    try {
      if (chunk) outbox.load(chunk);
      return this.#phase === 'live' ? outbox.advance() : outbox.isDone;
    } catch (error) {
      this.abort(error as Error);
      return false;
    }
  }

  read(): Buffer | undefined {
    const chunk = this.protocol.inbox.take();
    if (chunk && this.protocol.resumeDue) this.link.engine.requestFlush(this);
    return chunk;
  }

  end(): void {
    this.protocol.ourEnd = 'due';
    this.link.engine.requestFlush(this);
  }

  /** Says farewell behind what was written, and waits a bounded time for the peer to hang up. */
  close(): void {
    const { protocol, link } = this;
    // As on TCP, dropping bytes that were not read is not a clean end.
    protocol.farewell = protocol.inbox.bytes > 0 || protocol.reads.busy ? Type.reset : Type.close;
    protocol.inbox.clear();
    protocol.outbox.drop();
    this.#lingerTicks = ticksOf(link.settings.ms_async_rdma_linger);
    this.setRef(true);
    link.engine.requestFlush(this);
  }

  setRef(keepAlive: boolean): void {
    if (this.isReleased || keepAlive === this.#refed) return;
    this.#refed = keepAlive;
    this.link.engine.addRef(keepAlive ? 1 : -1);
  }

  stats(): RdmaConnectionStats {
    const { window, composer } = this.protocol;
    return {
      ...this.link.counts,
      device: this.link.engine.name,
      port: this.route.port,
      windowBytes: window.bytes,
      peakWindowBytes: window.peakBytes,
      pinnedBytes: this.isReleased ? 0 : PAGE_BYTES + window.pooledBytes + composer.queue.pooledBytes,
    };
  }

  /** The side channel or the CM says that the peer is gone. */
  disconnected(): void {
    this.#failSoon(this.#resetError('the peer went away without ending the stream'), true);
  }

  complete(tag: number, status: number, length: number): number {
    if (this.isReleased) return 0;
    if (status !== Status.success) {
      this.#completionFailed(status);
      return 0;
    }
    const { protocol, link } = this;
    let bytes = 0;
    try {
      bytes = protocol.complete(tag, length);
    } catch (error) {
      this.abort(callFailed(link.engine.name, error));
      return 0;
    }
    if (protocol.farewell !== undefined) protocol.inbox.clear();
    if (protocol.peerLeft) this.abort(this.#resetError('the peer closed the connection'));
    if (this.#phase === 'silent') this.#phase = 'live';
    link.engine.requestNotify(this);
    link.engine.requestFlush(this);
    return bytes;
  }

  polled(): void {
    this.protocol.inbox.settle();
  }

  queuePairFailed(reason: string): void {
    this.#failSoon(this.#resetError(reason), false);
  }

  postFailed(error: Error): void {
    this.#failSoon(error, false);
  }

  flush(): void {
    if (this.#phase === 'live') this.protocol.flush();
  }

  submitted(): void {
    const { composer } = this.protocol;
    if (this.isReleased || !composer.queue.submitted() || !composer.lackedRoom) return;
    composer.lackedRoom = false;
    this.link.engine.requestNotify(this);
    this.link.engine.requestFlush(this);
  }

  tick(): void {
    if (this.#phase !== 'live' || !this.protocol.greeted) return;
    const { window, liveness } = this.protocol;
    const silence = this.#lingerTicks-- === 0 ? 'it did not hang up' : liveness.tick();
    if (silence) {
      this.abort(this.#timeoutError(silence));
      return;
    }
    window.tick();
    if (liveness.wantsProbe || liveness.wantsPing) this.link.engine.requestFlush(this);
  }

  abort(error: Error): void {
    if (this.isReleased) return;
    const { engine, qp, page } = this.link;
    this.setRef(false);
    this.#phase = 'released';
    this.failure = error;
    this.whenSafe(() => {
      for (const action of this.#onRelease.splice(0)) action(error);
      this.protocol.release();
      engine.pool.releaseOwn(page);
      engine.leave(qp.id);
    });
    this.#onAbort();
    engine.requestNotify(this);
  }

  #completionFailed(status: number): void {
    // A flush only follows from something else, which is reported in its place if it shows.
    if (status === Status.flushed) {
      if (!this.#cause) this.disconnected();
    } else if (status === Status.retriesExceeded) {
      this.#failSoon(this.#timeoutError('its device did not acknowledge'), false);
    } else {
      this.#failSoon(
        this.#resetError(`a request failed with status ${status} (${STATUS_NAMES.get(status) ?? 'other'})`),
        false,
      );
    }
  }

  #failSoon(error: Error, isVague: boolean): void {
    if (this.isReleased) return;
    if (!this.#cause || (this.#cause.isVague && !isVague)) this.#cause = { error, isVague };
    if (this.#phase === 'draining') return;
    this.#phase = 'draining';
    this.link.engine.afterDrain(() => this.abort(this.#cause?.error ?? error));
  }

  #syscall(): string {
    return this.protocol.greeted ? 'read' : 'connect';
  }

  #resetError(detail: string): Error {
    return socketError('ECONNRESET', this.#syscall(), this.route.peer, { detail });
  }

  #timeoutError(reason: string): Error {
    const detail = `${reason} (${this.route.description})`;
    return socketError('ETIMEDOUT', this.#syscall(), this.route.peer, { detail, hint: LOST_PATH_HINT });
  }
}
