import type { Pipe } from '@verbline/core/socket/pipe';
import { MAX_CHUNK_BYTES, newChunk } from '@verbline/core/socket/receive-buffer';
import { socketError } from '@verbline/core/util/errors';
import { Queue } from '@verbline/core/util/queue';
import { clearInterval, setInterval } from '@verbline/core/util/timers';
import type { Handle } from '@verbline/native';
import { addon, Flag } from './addon.js';
import { poller, type SocketOwner } from './poller.js';

const WRITE_OVERHEAD_BYTES = 1024;
const TRIM_MILLISECONDS = 500;
/** A ring that carries less than this between two looks has no use for more than its first page. */
const IDLE_BYTES = 64 * 1024;

/** Unread bytes stay in the ring, as TCP's do in the kernel, so a reader costs one copy however late it comes. */
class IncomingRing {
  bytes = 0;
  readonly #native = addon();
  readonly #socket: Handle;

  constructor(socket: Handle) {
    this.#socket = socket;
  }

  take(most = MAX_CHUNK_BYTES): Buffer {
    const chunk = newChunk(Math.min(most, this.bytes));
    this.read(chunk);
    return chunk;
  }

  read(target: Uint8Array): number {
    const count = this.#native.read(this.#socket, target);
    this.bytes -= count;
    return count;
  }
}

/** One end of a connection whose rings are mapped. */
export class ShmPipe implements Pipe, SocketOwner {
  /** The pipes whose outgoing rings may hold pages, each with its progress at the last look. */
  static readonly #untrimmed = new Map<ShmPipe, number>();
  static #trimTimer: NodeJS.Timeout | undefined;

  onChange: () => void = () => {};
  readonly received: IncomingRing;
  peerEnded = false;
  failure: Error | undefined;
  pendingWrites = 0;
  progress = 0;
  isShutDown = false;
  awaitsNotify = false;
  readonly #native = addon();
  readonly #socket: Handle;
  readonly #peer: { host: string; port: number };
  readonly #pollingMicroseconds: number;
  readonly #writes = new Queue<Buffer>();
  #writeOffset = 0;
  #isOpen = true;
  /** The last write is in the ring, and is called back in the event loop's next turn. */
  #awaitsTurn = false;
  #isTrimmed = true;
  #keepsAlive = false;

  constructor(socket: Handle, peer: { host: string; port: number }, pollingMicroseconds: number) {
    this.#socket = socket;
    this.#peer = peer;
    this.#pollingMicroseconds = pollingMicroseconds;
    this.received = new IncomingRing(socket);
    poller.assign(socket, this);
    poller.resume();
  }

  wake(): void {
    poller.requestNotify(this);
  }

  atTopLevel(action: () => void): void {
    poller.atTopLevel(action);
  }

  write(chunk: Buffer, hasMore = false): void {
    if (this.#writes.length === 0 && !this.failure && this.#copy(chunk, hasMore)) return;
    if (chunk.length > 0) this.#writes.push(chunk);
    this.#countPending();
  }

  shutdown(): void {
    this.#native.addState(this.#socket, Flag.ended);
    this.isShutDown = true;
  }

  /** What is in the ring stays there for as long as the peer has it mapped. */
  close(resets: boolean): void {
    // As on TCP, bytes that were not read make it no clean end.
    const isCut = resets || (this.received.bytes > 0 && !this.isShutDown);
    this.#isOpen = false;
    this.#writes.clear();
    this.received.bytes = 0;
    ShmPipe.#untrimmed.delete(this);
    this.#native.addState(this.#socket, Flag.closed | (isCut ? Flag.reset : 0));
    poller.close(this.#socket);
  }

  setRef(keepsAlive: boolean): void {
    if (keepsAlive === this.#keepsAlive) return;
    this.#keepsAlive = keepsAlive;
    poller.addRef(keepsAlive ? 1 : -1);
  }

  update(flags: number, unread: number): void {
    if (!this.#isOpen || this.failure) return;
    this.received.bytes = unread;
    if (flags !== 0) this.#notePeerState(flags);
    poller.spinMicroseconds = this.#pollingMicroseconds;
    if (this.#writes.length > 0) this.#sendWaiting();
  }

  notify(): void {
    this.onChange();
  }

  #notePeerState(flags: number): void {
    if (flags & Flag.corrupt) {
      this.received.bytes = 0;
      const hint = 'The peer is not verbline, or something in its process overwrites memory.';
      this.failure = socketError('EPROTO', 'read', this.#peer, {
        detail: 'the peer corrupted the shared memory',
        hint,
      });
      return;
    }
    const isGone = (flags & Flag.hungUp) !== 0;
    // As on TCP, a process that dies ends its stream cleanly unless it leaves bytes unread.
    const wasCut = flags & Flag.reset || (flags & (Flag.leftUnread | Flag.closed | Flag.ended)) === Flag.leftUnread;
    if (!wasCut && (isGone || flags & Flag.ended)) this.peerEnded = true;
    if (isGone) this.failure = socketError('ECONNRESET', 'read', this.#peer);
  }

  #sendWaiting(): void {
    const writes = this.#writes;
    while (writes.length > 0 && !this.failure && this.#copy(writes.at(0), writes.length > 1)) writes.shift();
    this.#countPending();
  }

  /** Says whether the ring took all that was left of the chunk. */
  #copy(chunk: Buffer, hasMore: boolean): boolean {
    const count = this.#native.write(this.#socket, chunk, this.#writeOffset, hasMore);
    const isDone = this.#writeOffset + count >= chunk.length;
    this.#writeOffset = isDone ? 0 : this.#writeOffset + count;
    this.progress += count;
    poller.spinMicroseconds = this.#pollingMicroseconds;
    poller.writeBudget -= count + WRITE_OVERHEAD_BYTES;
    if (poller.writeBudget <= 0 && !this.#awaitsTurn) this.#awaitTurn();
    else if (poller.mode === 'asleep') poller.resume();
    if (this.#isTrimmed) this.#trimLater();
    return isDone;
  }

  #countPending(): void {
    this.pendingWrites = this.#writes.length + (this.#awaitsTurn ? 1 : 0);
  }

  #awaitTurn(): void {
    this.#awaitsTurn = true;
    this.#countPending();
    poller.atNextTurn(() => {
      this.#awaitsTurn = false;
      this.#countPending();
      this.wake();
    });
  }

  #trimLater(): void {
    this.#isTrimmed = false;
    ShmPipe.#untrimmed.set(this, -IDLE_BYTES);
    ShmPipe.#trimTimer ??= setInterval(ShmPipe.#trimIdle, TRIM_MILLISECONDS).unref();
  }

  static #trimIdle(): void {
    const untrimmed = ShmPipe.#untrimmed;
    for (const [pipe, progress] of untrimmed) {
      pipe.#isTrimmed = pipe.progress - progress < IDLE_BYTES && pipe.#native.trim(pipe.#socket);
      if (pipe.#isTrimmed) untrimmed.delete(pipe);
      else untrimmed.set(pipe, pipe.progress);
    }
    if (untrimmed.size > 0) return;
    clearInterval(ShmPipe.#trimTimer);
    ShmPipe.#trimTimer = undefined;
  }
}
