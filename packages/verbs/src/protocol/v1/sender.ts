import { VerblineError } from '@verbline/core';
import { Queue } from '@verbline/core/internal';
import type { SharedMemory } from '../protocol.js';
import type { Advertisements } from './advertisements.js';
import type { NegotiatedLimits } from './message.js';
import type { MessageBuilder } from './message-builder.js';
import type { SendBuffer } from './send-buffer.js';
import type { SendQueue } from './send-queue.js';

/** Below this, copying costs less than a second SEND and the wait for its completion. */
const DIRECT_FROM_BYTES = 16 * 1024;

export interface SenderParts {
  builder: MessageBuilder;
  queue: SendQueue;
  advertisements: Advertisements;
  buffer: SendBuffer;
  memory: SharedMemory;
  limits: NegotiatedLimits;
}

/**
 * The writes in progress, and the choice of path for each: sent from the program's own memory if that is registered,
 * advertised for the peer to READ if that is cheaper, and otherwise copied into SENDs.
 */
export class Sender {
  /** Bytes that were handed to the device or read by the peer, modulo 2^32. */
  sent = 0;
  /** Writes that have not completed. */
  pending = 0;
  /** The peer's reader is behind. */
  peerIsFull = false;
  /** The peer's process has stopped answering, so writes go to the send buffer. */
  peerIsBusy = false;
  readonly #builder: MessageBuilder;
  readonly #queue: SendQueue;
  readonly #advertisements: Advertisements;
  readonly #buffer: SendBuffer;
  readonly #memory: SharedMemory;
  readonly #limits: NegotiatedLimits;
  /** Writes below this size are always copied. */
  readonly #smallBytes: number;
  readonly #writes = new Queue<Buffer>();
  /** As they were when written, since a buffer can be transferred away. */
  readonly #lengths = new Queue<number>();
  /** Bytes of the oldest write that are done with. */
  #offset = 0;
  /** Writes that are sent, but wait for their own direct SENDs or earlier ones, and the count at which each is done. */
  readonly #inFlight = new Queue<Buffer>();
  readonly #doneAt = new Queue<number>();

  constructor({ builder, queue, advertisements, buffer, memory, limits }: SenderParts) {
    this.#builder = builder;
    this.#queue = queue;
    this.#advertisements = advertisements;
    this.#buffer = buffer;
    this.#memory = memory;
    this.#limits = limits;
    this.#smallBytes = Math.min(DIRECT_FROM_BYTES, memory.readFromBytes);
  }

  /** Whether a device may still be reading a buffer of the program's. */
  get holdsBuffers(): boolean {
    return this.#advertisements.bytes > 0 || this.#queue.directPosted !== this.#queue.directDone;
  }

  /** Whether a write waits, and would not if the peer's process took its turn. */
  get waitsForPeer(): boolean {
    return this.#writes.length > 0 && !this.peerIsFull && !this.peerIsBusy && !this.#builder.hasCredits(2);
  }

  tryWrite(chunk: Buffer): boolean {
    const { length } = chunk;
    if (length === 0 || length >= this.#smallBytes || this.peerIsFull) return false;
    if (this.pending + this.#buffer.bytes > 0 || !this.#builder.append(chunk, length)) return false;
    this.sent = (this.sent + length) | 0;
    return true;
  }

  write(chunk: Buffer): void {
    if (chunk.length === 0 && !isDetached(chunk)) return;
    this.pending++;
    this.#writes.push(chunk);
    // A detached buffer looks empty, and skipping it would leave a gap.
    this.#lengths.push(chunk.length || 1);
  }

  advance(): void {
    if (this.peerIsFull) return;
    while (this.#buffer.bytes > 0 && this.#sendBuffered());
    while (this.#buffer.bytes === 0 && this.#writes.length > 0 && this.#sendNext());
    while (this.peerIsBusy && this.#writes.length > 0 && this.#advertisements.bytes === 0 && this.#bufferNext());
  }

  answered(completed: number, rejected: number): void {
    this.#moveOn(this.#count(this.#advertisements.answered(completed, rejected)));
  }

  /** Completes the writes whose SENDs have. With `all`, the peer has confirmed every byte. */
  sendsCompleted(all = false): void {
    while (this.#doneAt.length > 0 && (all || ((this.#queue.directDone - this.#doneAt.at(0)) | 0) >= 0)) {
      this.#doneAt.shift();
      this.#inFlight.shift();
      this.pending--;
    }
  }

  /** Lets go of the writes, but for those that a device may be reading. */
  drop(): void {
    if (this.#writes.length > 0) this.#moveOn(this.#lengths.at(0) - this.#offset);
    this.#writes.clear();
    this.#lengths.clear();
    this.pending = this.#inFlight.length;
  }

  #chunkAt(index: number): Buffer {
    const chunk = this.#writes.at(index);
    if (chunk.length !== this.#lengths.at(index)) throw transferredAway();
    return chunk;
  }

  /** Each of these three says whether to go on. */
  #sendNext(): boolean {
    const advertisements = this.#advertisements;
    const { copyBytes } = advertisements;
    if (advertisements.bytes > 0) return copyBytes === 0 && this.#advertiseAhead();
    const chunk = this.#chunkAt(0);
    const start = this.#offset;
    const region = copyBytes === 0 && this.#goesDirect(chunk) ? this.#memory.regionOf(chunk) : undefined;
    if (!region && copyBytes === 0 && this.#goesByRead(chunk)) return advertisements.add(chunk, start);
    const end = copyBytes > 0 ? Math.min(chunk.length, start + copyBytes) : chunk.length;
    const count = region
      ? this.#builder.sendDirect(region, chunk.byteOffset + start, end - start)
      : this.#builder.copy(chunk, start, end);
    if (copyBytes > 0) advertisements.copyBytes -= count;
    this.#moveOn(this.#count(count));
    return count > 0;
  }

  #sendBuffered(): boolean {
    const buffer = this.#buffer;
    const count = this.#count(this.#builder.copy(buffer.oldest, buffer.start, buffer.end));
    buffer.consume(count);
    return count > 0;
  }

  #bufferNext(): boolean {
    const count = this.#buffer.append(this.#chunkAt(0), this.#offset);
    this.#advertisements.copyBytes = Math.max(0, this.#advertisements.copyBytes - count);
    this.#moveOn(count);
    return count > 0;
  }

  /** Advertises what follows the open advertisements, which may be part of a later write. */
  #advertiseAhead(): boolean {
    let [index, start] = [0, this.#offset + this.#advertisements.bytes];
    while (index < this.#writes.length && start >= this.#lengths.at(index)) start -= this.#lengths.at(index++);
    if (index === this.#writes.length) return false;
    const chunk = this.#chunkAt(index);
    const isRegistered = this.#goesDirect(chunk) && this.#memory.regionOf(chunk) !== undefined;
    return !isRegistered && this.#goesByRead(chunk) && this.#advertisements.add(chunk, start);
  }

  #goesDirect({ length }: Buffer): boolean {
    return length >= DIRECT_FROM_BYTES && this.#limits.directSends;
  }

  #goesByRead({ length }: Buffer): boolean {
    return this.#limits.readBytes > 0 && this.#memory.prefersRead(length);
  }

  #count(bytes: number): number {
    this.sent = (this.sent + bytes) | 0;
    return bytes;
  }

  #moveOn(bytes: number): void {
    this.#offset += bytes;
    while (this.#writes.length > 0 && this.#offset >= this.#lengths.at(0)) {
      this.#offset -= this.#lengths.shift();
      const chunk = this.#writes.shift();
      if (this.#queue.directPosted === this.#queue.directDone) {
        this.pending--;
      } else {
        this.#inFlight.push(chunk);
        this.#doneAt.push(this.#queue.directPosted);
      }
    }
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
