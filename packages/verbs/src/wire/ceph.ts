// Ceph's own RDMA wire: a byte stream in raw SENDs, with no header, no credits and no half-close.
import { Queue } from '@verbline/core/util/queue';
import { SIGNALLED } from '../device/device.js';
import { ticksOf } from '../device/provider.js';
import { Endpoint, type EndpointOptions, type WindowStats } from '../endpoint.js';
import { type QpParameters, WR_NUMBER, WrKind } from '../protocol/protocol.js';

/** Ceph's default chunk. Sizes are not negotiated, and a SEND that is larger than its receive breaks the connection. */
const CEPH_CHUNK_BYTES = 128 * 1024;
const SEND_SLOTS = 4;
const MAX_SEND_BYTES = 64 * 1024;
/** Ceph never grants credits, so a SEND that finds no receive is tried again without limit. */
const RNR_RETRY_FOR_EVER = 7;

const RECEIVES = { least: 16, most: 256 };

export interface CephOptions {
  /** `ms_async_rdma_buffer_size`. */
  bufferSize: number;
  /** Unread bytes from which receives are withheld, which is the only back-pressure that there is. */
  unreadLimit: number;
  maxMtu: number;
  /** An empty SEND closes the connection, unless rdma-cm's disconnect does. */
  closesByMessage: boolean;
}

/** iWARP cannot make a sender wait for a receive, so under rdma-cm they take up to a quarter of what may still be pinned. */
export function cephDepth(usesCm: boolean, freeBytes: number, bufferSize: number): number {
  const fitting = usesCm ? Math.floor(freeBytes / 4 / Math.max(CEPH_CHUNK_BYTES, bufferSize)) : 0;
  return Math.max(RECEIVES.least, Math.min(RECEIVES.most, fitting));
}

/** One connection's pinned memory: its receives, and then its send slots. */
export function cephMemoryBytes(depth: number, bufferSize: number): number {
  return depth * Math.max(CEPH_CHUNK_BYTES, bufferSize) + SEND_SLOTS * Math.min(MAX_SEND_BYTES, bufferSize);
}

/** Our `shutdown` closes both directions, and the peer's close is always a reset. */
export class CephEndpoint extends Endpoint {
  readonly parameters: QpParameters;
  readonly endsByReset = true;
  protected override readonly resetHint =
    "Look at the peer's log, and give ms_async_rdma_buffer_size the peer's value. On iWARP a reply that outruns our receives ends so too: allow more locked memory, and do not lower ms_async_rdma_receive_queue_len.";
  readonly #options: CephOptions;
  readonly #receiveBytes: number;
  readonly #sendBytes: number;
  readonly #unposted: number[];
  readonly #freeSends = Array.from({ length: SEND_SLOTS }, (_, slot) => slot);
  readonly #writes = new Queue<Buffer>();
  #writeOffset = 0;
  /** Bytes in the first free send slot. Each SEND costs the peer a whole receive, so small writes share one. */
  #filled = 0;
  #closeSent = false;
  /** Ticks that it may still wait for its last bytes to be taken, once it closes. */
  #lingerTicks: number;
  #isClosing = false;

  constructor(common: EndpointOptions, options: CephOptions) {
    super(common);
    this.#lingerTicks = ticksOf(common.settings.ms_async_rdma_linger);
    this.#options = options;
    this.#receiveBytes = Math.max(CEPH_CHUNK_BYTES, options.bufferSize);
    this.#sendBytes = Math.min(MAX_SEND_BYTES, options.bufferSize);
    this.#unposted = Array.from({ length: this.queues.depth }, (_, slot) => slot);
    this.parameters = { reads: 0, rnrRetry: RNR_RETRY_FOR_EVER, maxMtu: options.maxMtu };
  }

  get progress(): number {
    return this.counts.copiedBytesOut;
  }

  handshake(): Buffer {
    return Buffer.alloc(0);
  }

  agree(): void {}

  protected postReceives(): void {
    const size = this.#receiveBytes;
    for (const slot of this.#unposted.splice(0)) {
      this.queues.device.queueReceive(this.qp, WrKind.receive | slot, this.queues.memory, slot * size, size);
    }
  }

  start(): void {
    this.isEstablished = true;
  }

  write(chunk: Buffer): void {
    if (chunk.length > 0) this.#writes.push(chunk);
    this.#advance();
  }

  override notify(): void {
    this.#advance();
    this.onChange();
  }

  #advance(): void {
    while (this.isWorking && this.#writes.length > 0 && this.#freeSends.length > 0) {
      const chunk = this.#writes.at(0);
      const end = this.#writeOffset + this.#sendBytes - this.#filled;
      const copied = chunk.copy(this.queues.memory.bytes, this.#sendOffset() + this.#filled, this.#writeOffset, end);
      this.counts.copiedBytesOut += copied;
      this.#filled += copied;
      this.#writeOffset = end < chunk.length ? end : 0;
      if (this.#writeOffset === 0) this.#writes.shift();
      if (this.#filled === this.#sendBytes) this.#send();
    }
    this.pendingWrites = this.#writes.length;
    this.poller.requestFlush(this);
  }

  shutdown(): void {
    this.#isClosing = true;
  }

  close(resets: boolean): void {
    this.#isClosing = true;
    this.#writes.clear();
    this.received.clear();
    // No kernel would send the last bytes for us.
    this.isAwaited = true;
    this.setRef(true);
    if (resets) this.abort(this.resetError('this end reset the connection'));
  }

  complete(wrId: number, length: number): void {
    this.wake();
    const slot = wrId & WR_NUMBER;
    if (wrId - slot === WrKind.send) {
      this.#freeSends.push(slot);
      return;
    }
    const start = slot * this.#receiveBytes;
    if (length === 0) this.queuePairFailed('the peer closed the connection');
    else this.received.borrow(this.queues.memory.bytes, start, start + length);
    this.#unposted.push(slot);
    this.counts.copiedBytesIn += length;
  }

  flush(): void {
    this.received.retain();
    if (!this.isWorking) return;
    if (this.received.bytes < this.#options.unreadLimit) this.postReceives();
    if (this.#filled > 0) this.#send();
    if (!this.#isClosing || this.#freeSends.length < SEND_SLOTS) return;
    if (this.#closeSent || !this.#options.closesByMessage) this.queuePairFailed('the peer closed the connection');
    else this.#send();
    this.#closeSent = true;
  }

  /** It has shut down if the queue pair goes after the peer's device had all that was written. */
  override abort(error: Error): void {
    const isDelivered = this.#freeSends.length === SEND_SLOTS && this.#filled === 0;
    if (!this.failure) this.peerEnded = this.isShutDown = this.#isClosing && (this.#closeSent || isDelivered);
    super.abort(error);
  }

  protected age(): void {
    if (this.#isClosing && this.#lingerTicks-- === 0) this.abort(this.timeoutError('it did not take the last bytes'));
  }

  protected release(): void {}

  protected window(): WindowStats {
    const { depth, memory } = this.queues;
    return {
      windowBytes: (depth - this.#unposted.length) * this.#receiveBytes,
      peakWindowBytes: depth * this.#receiveBytes,
      pinnedBytes: memory.bytes.length,
    };
  }

  #sendOffset(): number {
    return this.queues.depth * this.#receiveBytes + (this.#freeSends[0] as number) * this.#sendBytes;
  }

  #send(): void {
    const offset = this.#sendOffset();
    const wrId = WrKind.send | (this.#freeSends.shift() as number);
    this.queues.device.queueSend(this.qp, wrId, this.queues.memory, offset, this.#filled, SIGNALLED);
    this.#filled = 0;
    this.counts.sends++;
    this.counts.signalledSends++;
  }
}
