import { type RdmaCounts, VerblineError } from '@verbline/core';
import { Queue } from '@verbline/core/util/queue';
import type { Region } from '../../device/device.js';
import type { MemoryAccount } from '../../memory/account.js';
import type { KernelSocket } from './kernel-socket.js';
import type { SendQueue } from './send-queue.js';

/** Below this, copying costs less than a second SEND and the wait for its completion. */
export const DIRECT_FROM_BYTES = 16 * 1024;

/** The writes that could not be copied at once. Each goes from its own memory if that is registered, and else by copy. */
export class Sender {
  /** Bytes of the stream that went by the socket. */
  diverted = 0;
  /** Writes that have bytes left to send. */
  readonly writes = new Queue<Buffer>();
  /** As they were when written, since a buffer can be transferred away. */
  readonly #lengths = new Queue<number>();
  /** Writes that are sent, but wait for their own direct SENDs or earlier ones, and the count at which each is done. */
  readonly #inFlight = new Queue<{ chunk: Buffer; doneAt: number }>();
  readonly #lastUses = new WeakMap<Region, number>();
  readonly #queue: SendQueue;
  readonly #memory: MemoryAccount;
  readonly #counts: Required<RdmaCounts>;
  /** Bytes of the oldest write that are done with. */
  #offset = 0;

  constructor(queue: SendQueue, memory: MemoryAccount, counts: Required<RdmaCounts>) {
    this.#queue = queue;
    this.#memory = memory;
    this.#counts = counts;
  }

  /** `offset` bytes of it have been sent, which can be so only if no other write waits. */
  add(chunk: Buffer, offset: number): void {
    if (chunk.length === 0 && !isDetached(chunk)) return;
    this.writes.push(chunk);
    // A detached buffer looks empty, and skipping it would leave a gap.
    this.#lengths.push(chunk.length || 1);
    this.#offset += offset;
  }

  /** The writes that have not completed. */
  countPending(): number {
    const inFlight = this.#inFlight;
    while (inFlight.length > 0 && inFlight.at(0).doneAt <= this.#queue.directDone) inFlight.shift();
    return this.writes.length + inFlight.length;
  }

  /** Sends as much as the queue pair takes. */
  send(): void {
    for (let count = 1; count > 0 && this.writes.length > 0; this.#moveOn(count)) {
      const chunk = this.#oldest();
      const region = chunk.length >= DIRECT_FROM_BYTES ? this.#memory.domain.regionOf(chunk) : undefined;
      count = region
        ? this.#queue.sendDirect(region, chunk.byteOffset + this.#offset, chunk.length - this.#offset)
        : this.#queue.append(chunk, this.#offset);
      if (region) this.#lastUses.set(region, this.#queue.directPosted);
    }
  }

  uses(region: Region): boolean {
    return (this.#lastUses.get(region) ?? 0) > this.#queue.directDone;
  }

  /** Sends as much as the kernel takes. */
  divert(socket: KernelSocket): void {
    while (this.writes.length > 0 && socket.isFlushed) {
      const chunk = this.#oldest();
      const count = socket.sendData(this.#queue.sent + this.diverted, chunk.subarray(this.#offset));
      if (this.#memory.domain.regionOf(chunk)) this.#counts.zeroCopyFallbacks++;
      this.diverted += count;
      this.#counts.socketBytesOut += count;
      this.#moveOn(count);
    }
  }

  /** Lets go of the writes, but for those that a device may be reading. */
  drop(): void {
    if (this.writes.length > 0) this.#moveOn(this.#lengths.at(0) - this.#offset);
    this.writes.clear();
    this.#lengths.clear();
  }

  #oldest(): Buffer {
    const chunk = this.writes.at(0);
    if (chunk.length !== this.#lengths.at(0)) throw transferredAway();
    return chunk;
  }

  #moveOn(bytes: number): void {
    this.#offset += bytes;
    if (this.#offset < this.#lengths.at(0)) return;
    this.#offset -= this.#lengths.shift();
    this.#inFlight.push({ chunk: this.writes.shift(), doneAt: this.#queue.directPosted });
  }
}

function isDetached(chunk: Buffer): boolean {
  try {
    new Uint8Array(chunk.buffer, 0, 0);
    return false;
  } catch {
    return true;
  }
}

function transferredAway(): VerblineError {
  return new VerblineError('ERR_INVALID_STATE', 'A buffer was transferred away or resized while it was being written', {
    hint: "A written buffer belongs to the connection until the write's callback.",
  });
}
