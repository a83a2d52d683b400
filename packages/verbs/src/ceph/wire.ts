// Ceph's own RDMA wire: a byte stream in raw SENDs, with no header, no credits and no half-close.
import type { RdmaConnectionStats } from '@verbline/core';
import { socketError } from '@verbline/core/internal';
import { type PoolRegion, SIGNALLED, Status } from '../device.js';
import { planBudget } from '../engine/budget.js';
import type { Engine } from '../engine/engine.js';
import { Tenant } from '../engine/tenant.js';
import type { VerbsSettings } from '../settings.js';
import { TAG_PLACE, Tag, zeroCounts } from '../stream/link.js';
import { ticksOf } from '../stream/liveness.js';

/** Ceph's default chunk. Sizes are not negotiated, and a SEND that is larger than its receive breaks the connection. */
const CEPH_CHUNK_BYTES = 128 * 1024;
const DEFAULT_RECEIVES = 16;
const SEND_SLOTS = 4;
const MAX_SEND_BYTES = 64 * 1024;

const LOST_PATH_HINT = 'Check that the peer is up and the RDMA path works: link state, GIDs, MTU, and firewalls.';
const OVERRUN_HINT =
  "Look at the peer's log. On iWARP a burst that outruns our receives ends so too; ms_async_rdma_queue_depth posts more.";

/** One connection's pinned memory: its receives, and then its send slots. */
export interface Layout {
  receives: number;
  receiveBytes: number;
  sendBytes: number;
  total: number;
}

export function layoutFor(settings: VerbsSettings): Layout {
  const { ms_async_rdma_buffer_size: chunk, ms_async_rdma_queue_depth: receives = DEFAULT_RECEIVES } = settings;
  const receiveBytes = Math.max(CEPH_CHUNK_BYTES, chunk);
  const sendBytes = Math.min(MAX_SEND_BYTES, chunk);
  return { receives, receiveBytes, sendBytes, total: receives * receiveBytes + SEND_SLOTS * sendBytes };
}

export interface WireOptions {
  settings: VerbsSettings;
  port: number;
  peer: { host: string; port: number };
  /** An empty SEND says farewell, unless rdma-cm's disconnect does. */
  farewell: 'empty-send' | 'disconnect';
}

/** One queue pair that talks to Ceph. */
export class CephWire extends Tenant {
  readonly counts = zeroCounts();
  /** Whether the queue pair went after the peer's device had all that was written. */
  closedCleanly = false;
  readonly #options: WireOptions;
  readonly #layout: Layout;
  readonly #region: PoolRegion;
  readonly #unposted: number[];
  readonly #freeSends = Array.from({ length: SEND_SLOTS }, (_, slot) => slot);
  readonly #inbox: Buffer[] = [];
  #inboxBytes = 0;
  #phase: 'open' | 'closing' | 'farewell-sent' = 'open';
  #lingerTicks = Number.POSITIVE_INFINITY;

  constructor(engine: Engine, options: WireOptions) {
    const layout = layoutFor(options.settings);
    const depth = Math.min(layout.receives, engine.queuePairs.maxDepth);
    const holding = engine.hold(layout.total, depth, 0, planBudget(options.settings, engine.lockLimit));
    super(holding, options.port, options.settings);
    this.#options = options;
    this.#layout = layout;
    this.#region = holding.memory;
    this.#unposted = Array.from({ length: depth }, (_, slot) => slot);
  }

  get hasUnread(): boolean {
    return this.#inbox.length > 0;
  }

  postReceives(): void {
    this.flush();
    this.engine.device.submit();
  }

  /** Copies and queues as much as there is room for, and says how much that was. */
  write(bytes: Buffer): number {
    let taken = 0;
    while (this.#phase === 'open' && this.isWorking && taken < bytes.length && this.#freeSends.length > 0) {
      const piece = bytes.subarray(taken, taken + this.#layout.sendBytes);
      this.#send(piece);
      taken += piece.length;
    }
    this.engine.requestFlush(this);
    return taken;
  }

  read(): Buffer | undefined {
    const chunk = this.#inbox.shift();
    this.#inboxBytes -= chunk?.length ?? 0;
    if (this.#unposted.length > 0) this.engine.requestFlush(this);
    return chunk;
  }

  /** Says farewell behind what was written, and waits a bounded time for the peer's device to take it. */
  close(): void {
    if (this.#phase !== 'open' || !this.isWorking) return;
    this.#phase = 'closing';
    this.#lingerTicks = ticksOf(this.#options.settings.ms_async_rdma_linger);
    this.setRef(true);
    this.engine.requestFlush(this);
  }

  stats(): RdmaConnectionStats {
    const { receives, receiveBytes, total } = this.#layout;
    const peakWindowBytes = Math.min(receives, this.engine.queuePairs.maxDepth) * receiveBytes;
    return {
      ...this.counts,
      device: this.engine.name,
      port: this.port,
      windowBytes: this.failure ? 0 : peakWindowBytes - this.#unposted.length * receiveBytes,
      peakWindowBytes,
      pinnedBytes: this.failure ? 0 : total,
    };
  }

  disconnected(): void {
    this.#reset('the peer closed the connection');
  }

  complete(tag: number, status: number, length: number): number {
    if (this.failure) return 0;
    const slot = tag & TAG_PLACE;
    const isReceive = tag - slot === Tag.receive;
    if (status !== Status.success) this.#completionFailed(status);
    else if (!isReceive) this.#freeSends.push(slot);
    else if (length === 0) this.disconnected();
    else this.#received(slot, length);
    this.engine.requestNotify(this);
    this.engine.requestFlush(this);
    return isReceive ? length : 0;
  }

  queuePairFailed(reason: string): void {
    this.#reset(reason);
  }

  flush(): void {
    if (!this.isWorking) return;
    const { receiveBytes } = this.#layout;
    // Withholding receives is the only back-pressure that there is.
    if (this.#inboxBytes < this.#options.settings.ms_async_rdma_allowance) {
      for (const slot of this.#unposted.splice(0)) {
        this.engine.device.queueReceive(this.qp, Tag.receive | slot, this.#region, slot * receiveBytes, receiveBytes);
      }
    }
    if (this.#phase === 'open' || this.#freeSends.length < SEND_SLOTS) return;
    if (this.#phase === 'closing' && this.#options.farewell === 'empty-send') {
      this.#phase = 'farewell-sent';
      this.#send(Buffer.alloc(0));
    } else {
      this.disconnected();
    }
  }

  tick(): void {
    if (this.#lingerTicks-- === 0) this.abort(this.#timeout('it did not take the last bytes'));
  }

  #send(piece: Buffer): void {
    const { receives, receiveBytes, sendBytes } = this.#layout;
    const slot = this.#freeSends.pop() as number;
    const offset = receives * receiveBytes + slot * sendBytes;
    piece.copy(this.#region.bytes, offset);
    this.engine.device.queueSend(this.qp, Tag.send | slot, this.#region, offset, piece.length, SIGNALLED);
    this.counts.sends++;
    this.counts.signalledSends++;
    this.counts.copiedBytesOut += piece.length;
  }

  #received(slot: number, length: number): void {
    const offset = slot * this.#layout.receiveBytes;
    this.#inbox.push(Buffer.from(this.#region.bytes.subarray(offset, offset + length)));
    this.#inboxBytes += length;
    this.#unposted.push(slot);
    this.counts.copiedBytesIn += length;
  }

  #completionFailed(status: number): void {
    if (status === Status.flushed) {
      this.disconnected();
    } else if (status === Status.retriesExceeded) {
      this.failSoon(this.#timeout('its device did not acknowledge'));
    } else if (status === Status.localLength) {
      this.#reset('the peer sent a chunk larger than our receives', "Set ms_async_rdma_buffer_size to the peer's.");
    } else {
      this.#reset(`a request failed with status ${status}`);
    }
  }

  #timeout(detail: string): Error {
    return socketError('ETIMEDOUT', 'write', this.#options.peer, { detail, hint: LOST_PATH_HINT });
  }

  #reset(detail: string, hint = OVERRUN_HINT): void {
    if (!this.isWorking) return;
    const isDelivered = this.#phase === 'closing' && this.#freeSends.length === SEND_SLOTS;
    if (isDelivered || this.#phase === 'farewell-sent') this.closedCleanly = true;
    this.failSoon(socketError('ECONNRESET', 'read', this.#options.peer, { detail, hint }));
  }
}
