import type { RdmaConnectionStats, RdmaCounts } from '@verbline/core';
import { socketError } from '@verbline/core/internal';
import { Status } from '../device.js';
import { type Holding, Tenant } from '../engine/tenant.js';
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

/** One connection in our own protocol: joins its rules to a queue pair, and says why it failed. */
export class Stream extends Tenant {
  readonly link: Link;
  readonly route: Route;
  readonly protocol: Protocol;
  readonly counts: RdmaCounts;
  /** Until then receives may be posted, but nothing may be sent. */
  #maySend = false;
  #lingerTicks = Number.POSITIVE_INFINITY;

  constructor(holding: Holding, link: Link, route: Route) {
    super(holding, route.port, link.settings);
    this.link = link;
    this.route = route;
    this.counts = link.counts;
    this.protocol = new Protocol(link, () => this.engine.requestFlush(this));
    this.onRelease(() => this.protocol.release());
  }

  get #isLive(): boolean {
    return this.#maySend && this.isWorking;
  }

  postReceives(): void {
    this.protocol.window.postBase();
    this.engine.device.submit();
  }

  agree(terms: Terms): void {
    this.link.terms = terms;
    this.protocol.composer.credits.begin(terms);
    this.protocol.mustSpeak = true;
  }

  /** For the dialler, which speaks first as iWARP demands. The other end answers that first message. */
  greet(): void {
    this.#maySend = true;
    this.engine.requestFlush(this);
  }

  /** Starts on a chunk, or without one goes on with the last. Says whether it is done. */
  write(chunk?: Buffer): boolean {
    const { outbox } = this.protocol;
    this.engine.requestFlush(this);
    try {
      if (chunk) outbox.load(chunk);
      return this.#isLive ? outbox.advance() : outbox.isDone;
    } catch (error) {
      this.abort(error as Error);
      return false;
    }
  }

  read(): Buffer | undefined {
    const chunk = this.protocol.inbox.take();
    if (chunk && this.protocol.resumeDue) this.engine.requestFlush(this);
    return chunk;
  }

  end(): void {
    this.protocol.ourEnd = 'due';
    this.engine.requestFlush(this);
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
    this.engine.requestFlush(this);
  }

  stats(): RdmaConnectionStats {
    const { window, composer } = this.protocol;
    return {
      ...this.counts,
      device: this.engine.name,
      port: this.port,
      windowBytes: window.bytes,
      peakWindowBytes: window.peakBytes,
      pinnedBytes: this.failure ? 0 : PAGE_BYTES + window.pooledBytes + composer.queue.pooledBytes,
    };
  }

  disconnected(): void {
    this.failSoon(this.#resetError('the peer went away without ending the stream'), true);
  }

  complete(tag: number, status: number, length: number): number {
    if (this.failure) return 0;
    if (status !== Status.success) {
      this.#completionFailed(status);
      return 0;
    }
    const { protocol } = this;
    let bytes = 0;
    try {
      bytes = protocol.complete(tag, length);
    } catch (error) {
      this.abort(callFailed(this.engine.name, error));
      return 0;
    }
    if (protocol.farewell !== undefined) protocol.inbox.clear();
    if (protocol.peerLeft) this.abort(this.#resetError('the peer closed the connection'));
    this.#maySend = true;
    this.engine.requestNotify(this);
    this.engine.requestFlush(this);
    return bytes;
  }

  override polled(): void {
    this.protocol.inbox.settle();
  }

  queuePairFailed(reason: string): void {
    this.failSoon(this.#resetError(reason));
  }

  flush(): void {
    if (this.#isLive) this.protocol.flush();
  }

  override submitted(): void {
    const { composer } = this.protocol;
    if (this.failure || !composer.queue.submitted() || !composer.lackedRoom) return;
    composer.lackedRoom = false;
    this.engine.requestNotify(this);
    this.engine.requestFlush(this);
  }

  tick(): void {
    if (!this.#isLive || !this.protocol.greeted) return;
    const { window, liveness } = this.protocol;
    const silence = this.#lingerTicks-- === 0 ? 'it did not hang up' : liveness.tick();
    if (silence) {
      this.abort(this.#timeoutError(silence));
      return;
    }
    window.tick();
    if (liveness.wantsProbe || liveness.wantsPing) this.engine.requestFlush(this);
  }

  #completionFailed(status: number): void {
    // A flush only follows from something else, which is reported in its place if it shows.
    if (status === Status.flushed) {
      if (this.isWorking) this.disconnected();
    } else if (status === Status.retriesExceeded) {
      this.failSoon(this.#timeoutError('its device did not acknowledge'));
    } else {
      this.failSoon(
        this.#resetError(`a request failed with status ${status} (${STATUS_NAMES.get(status) ?? 'other'})`),
      );
    }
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
