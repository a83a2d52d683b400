import { clearInterval, type Pipe, Queue, setInterval, socketError } from '@verbline/core/internal';
import type { Handle } from '@verbline/native';
import { addon, Flag } from './addon.js';
import { type PollTarget, poller } from './poller.js';

/** The largest chunk of a `data` event. */
const MAX_CHUNK_BYTES = 256 * 1024;
const TRIM_MILLISECONDS = 500;

/** Unread bytes stay in the ring, as TCP's do in the kernel, so a reader costs one copy however late it comes. */
class IncomingRing {
  bytes = 0;
  readonly #native = addon();
  readonly #socket: Handle;

  constructor(socket: Handle) {
    this.#socket = socket;
  }

  take(): Buffer {
    const chunk = Buffer.allocUnsafe(Math.min(MAX_CHUNK_BYTES, this.bytes));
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
export class ShmPipe implements Pipe, PollTarget {
  /** The pipes whose outgoing rings may hold pages, each with its progress at the last look. */
  static readonly #untrimmed = new Map<ShmPipe, number>();
  static #trimTimer: NodeJS.Timeout | undefined;

  onChange: () => void = () => {};
  readonly received: IncomingRing;
  peerEnded = false;
  failure: Error | undefined;
  progress = 0;
  isShutDown = false;
  awaitsNotify = false;
  readonly #native = addon();
  readonly #socket: Handle;
  readonly #peer: { host: string; port: number };
  readonly #pollingMicroseconds: number;
  readonly #writes = new Queue<Buffer>();
  #writeOffset = 0;
  #state: 'open' | 'closing' | 'closed' = 'open';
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
    poller.poll(pollingMicroseconds);
    this.setRef(true);
  }

  get pendingWrites(): number {
    return this.#writes.length + (this.#awaitsTurn ? 1 : 0);
  }

  wake(): void {
    poller.requestNotify(this);
  }

  /** Reading has already made the room. */
  consumed(): void {}

  write(chunk: Buffer, hasMore = false): void {
    if (chunk.length > 0) this.#writes.push(chunk);
    if (!hasMore && this.#writes.length > 0) this.#send();
  }

  shutdown(): void {
    this.#native.addState(this.#socket, Flag.ended);
    this.isShutDown = true;
  }

  /** What is in the ring stays there for as long as the peer has it mapped. */
  close(): void {
    this.setRef(false);
    this.#state = 'closing';
    this.#writes.clear();
    this.received.bytes = 0;
    ShmPipe.#untrimmed.delete(this);
    this.#native.addState(this.#socket, Flag.closed);
  }

  reset(): void {
    this.#native.addState(this.#socket, Flag.reset);
  }

  setRef(keepsAlive: boolean): void {
    if (keepsAlive === this.#keepsAlive) return;
    this.#keepsAlive = keepsAlive;
    poller.addRef(keepsAlive ? 1 : -1);
  }

  update(flags: number, unread: number): void {
    if (this.#state !== 'open' || this.failure) return;
    this.received.bytes = unread;
    if (flags !== 0) this.#notePeerState(flags);
    if (this.#writes.length > 0) this.#send();
    else poller.poll(this.#pollingMicroseconds);
  }

  notify(): void {
    // Not in `close`, which `reset` may follow.
    if (this.#state === 'closing') {
      this.#state = 'closed';
      poller.close(this.#socket);
    }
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

  #send(): void {
    const writes = this.#writes;
    let hasTime = true;
    while (writes.length > 0 && !this.failure) {
      const chunk = writes.at(0);
      const count = this.#native.write(this.#socket, chunk, this.#writeOffset, writes.length > 1);
      this.progress += count;
      this.#writeOffset += count;
      hasTime = poller.countWrite(count);
      if (this.#writeOffset < chunk.length) break;
      this.#writeOffset = 0;
      writes.shift();
    }
    poller.poll(this.#pollingMicroseconds);
    if (!hasTime && !this.#awaitsTurn) this.#awaitTurn();
    if (this.#isTrimmed) this.#trimLater();
  }

  #awaitTurn(): void {
    this.#awaitsTurn = true;
    poller.atNextTurn(() => {
      this.#awaitsTurn = false;
      this.wake();
    });
  }

  #trimLater(): void {
    this.#isTrimmed = false;
    ShmPipe.#untrimmed.set(this, -1);
    ShmPipe.#trimTimer ??= setInterval(ShmPipe.#trimIdle, TRIM_MILLISECONDS).unref();
  }

  static #trimIdle(): void {
    const untrimmed = ShmPipe.#untrimmed;
    for (const [pipe, progress] of untrimmed) {
      pipe.#isTrimmed = pipe.progress === progress && pipe.#native.trim(pipe.#socket);
      if (pipe.#isTrimmed) untrimmed.delete(pipe);
      else untrimmed.set(pipe, pipe.progress);
    }
    if (untrimmed.size > 0) return;
    clearInterval(ShmPipe.#trimTimer);
    ShmPipe.#trimTimer = undefined;
  }
}
