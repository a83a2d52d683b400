import { AsyncResource } from 'node:async_hooks';
import type { OnRead } from '../api/contract.js';
import type { ConnectionStats } from '../api/stats.js';
import { invalidArgument, nextBuffer } from '../util/arguments.js';
import { errorCode, socketError } from '../util/errors.js';
import { BaseConnection, type BaseConnectionOptions } from './base-connection.js';
import type { Pipe } from './pipe.js';

/** Node hands over the next write only when the last is done. So many more are taken early, to keep a device busy. */
const MAX_AHEAD = 16;

type Callback = (error?: Error | null) => void;

/** A `Pipe` as a Node `Duplex` with a socket's semantics. Only this class calls a program's code. */
export class PipeSocket extends BaseConnection {
  readonly #pipe: Pipe;
  #onWritten: Callback | undefined;
  #onFinished: Callback | undefined;
  #onDestroyed: (() => void) | undefined;
  #reader: { buffer: Uint8Array; onread: OnRead; isPaused: boolean } | undefined;
  #consumer: ((chunk: Buffer) => void) | undefined;
  /** Writes in Node's buffer that the pipe already has, and how many of those are not empty. */
  #ahead = 0;
  #aheadInPipe = 0;
  #lastProgress = 0;
  #wantsData = true;
  /** The program's last `read` asked for more than there is. */
  #readCameShort = false;
  #pushedEnd = false;
  #resetting = false;
  #refed = true;
  #droppedWrite = false;

  constructor(pipe: Pipe, options: BaseConnectionOptions) {
    super(options);
    this.#pipe = pipe;
    // One poll serves many connections, and each must keep its own async context, as a socket does.
    const scope = new AsyncResource('verbline.Connection');
    pipe.onChange = () => scope.runInAsyncScope(this.#update, this);
    pipe.wake();
  }

  override get progress(): number {
    return this.#pipe.progress;
  }

  override stats(): ConnectionStats {
    return { ...super.stats(), ...this.#pipe.stats?.() };
  }

  /** A pipe that can probe its peer does so by default, so this only changes the interval. */
  override setKeepAlive(enable = false, initialDelay = 0): this {
    this.#pipe.setKeepAliveInterval?.(enable && initialDelay >= 1000 ? initialDelay / 1000 : undefined);
    return this;
  }

  ref(): this {
    this.#refed = true;
    this.#updateRef();
    return this;
  }

  unref(): this {
    this.#refed = false;
    this.#updateRef();
    return this;
  }

  resetAndDestroy(): this {
    this.#resetting = true;
    return this.destroy();
  }

  /** Reads into the caller's buffers from now on, and emits no `data`. */
  readInto(buffer: Uint8Array, onread: OnRead): void {
    this.#reader = { buffer, onread, isPaused: false };
  }

  /**
   * For a `net.Socket` on top, which has streams of its own. While data flows and none is buffered, it goes to
   * `consumer` in place of a `data` event.
   */
  consumeWith(consumer: (chunk: Buffer) => void): void {
    this.#consumer = consumer;
  }

  /** Says whether the pipe is done with the chunks. If not, the caller must `write` the same ones at once, corked. */
  tryWrite(chunks: Buffer[], bytes: number): boolean {
    const pipe = this.#pipe;
    if (this.#onWritten || pipe.failure || this.writableLength > 0 || this.writableCorked) return false;
    this.#writeFrom(chunks, 0);
    const isTaken = pipe.pendingWrites === 0;
    if (isTaken) this.countWritten(bytes);
    else this.#ahead = chunks.length;
    return isTaken;
  }

  override pause(): this {
    if (this.#reader) this.#reader.isPaused = true;
    return super.pause();
  }

  override resume(): this {
    if (this.#reader?.isPaused) {
      this.#reader.isPaused = false;
      this.#pipe.wake();
    }
    return super.resume();
  }

  override read(size?: number): Buffer | string | null {
    const chunk = super.read(size);
    if (size === 0 || !this.#pipe.endsByReset) return chunk;
    this.#readCameShort = chunk === null;
    if (this.#pipe.failure) this.#pipe.wake();
    return chunk;
  }

  override write(chunk: unknown, encoding?: BufferEncoding | Callback, callback?: Callback): boolean {
    const hasRoom = super.write(chunk, encoding, callback);
    if (this.#onWritten) this.#writeAhead();
    return hasRoom;
  }

  override uncork(): void {
    super.uncork();
    if (this.#onWritten) this.#writeAhead();
  }

  override _read(): void {
    this.#wantsData = true;
    if (this.#pipe.received.bytes > 0 || this.#pipe.failure) this.#pipe.wake();
  }

  override _write(chunk: Buffer, _encoding: BufferEncoding, callback: Callback): void {
    this.countWritten(chunk.length);
    if (this.#ahead > 0) this.#ahead = this.#aheadInPipe = 0;
    else if (!this.#dropsWrite()) this.#pipe.write(chunk);
    this.#awaitWrites(callback);
  }

  override _writev(chunks: { chunk: Buffer }[], callback: Callback): void {
    this.countWritten(chunks.reduce((total, { chunk }) => total + chunk.length, 0));
    const first = this.#ahead;
    this.#ahead = this.#aheadInPipe = 0;
    if (first > 0 || !this.#dropsWrite())
      this.#writeFrom(
        chunks.map(({ chunk }) => chunk),
        first,
      );
    this.#awaitWrites(callback);
  }

  override _final(callback: Callback): void {
    this.#onFinished = callback;
    this.#updateRef();
    this.#pipe.shutdown();
    this.#pipe.wake();
  }

  override _destroy(error: Error | null, callback: Callback): void {
    this.#pipe.close();
    if (this.#resetting) this.#pipe.reset();
    this.#onDestroyed = () => {
      const pending = this.#onWritten ?? this.#onFinished;
      this.#onWritten = this.#onFinished = this.#onDestroyed = undefined;
      callback(error);
      pending?.(error ?? this.#writeError('ECANCELED', { hint: 'The connection was destroyed.' }));
    };
    this.#pipe.wake();
  }

  /** As on a socket, a pending write or end keeps the process alive even after `unref`. */
  #updateRef(): void {
    if (this.destroyed) return;
    this.#pipe.setRef(this.#refed || this.#onWritten !== undefined || this.#onFinished !== undefined);
  }

  /**
   * As on TCP, the first write to a peer that has closed goes nowhere, and the next write or the end fails. Failing at
   * once would discard what the peer sent and the program has yet to read.
   */
  #dropsWrite(): boolean {
    const pipe = this.#pipe;
    if (!pipe.failure || !pipe.peerEnded || this.#droppedWrite) return false;
    this.#droppedWrite = this.writableLength > 0 && pipe.received.bytes + this.readableLength > 0;
    return this.#droppedWrite;
  }

  #writeFrom(chunks: Buffer[], first: number): void {
    for (let at = first; at < chunks.length; at++) this.#pipe.write(chunks[at] as Buffer, at + 1 < chunks.length);
  }

  #writeAhead(): void {
    if (this.#ahead >= MAX_AHEAD || !this.#pipe.holdsBuffers || this.writableCorked || this.destroyed) return;
    const queued = (this as unknown as { writableBuffer: { chunk: Buffer }[] }).writableBuffer;
    for (const { chunk } of queued.slice(this.#ahead)) {
      this.#ahead++;
      if (chunk.length > 0) this.#aheadInPipe++;
      this.#pipe.write(chunk);
    }
  }

  #awaitWrites(callback: Callback): void {
    if (this.#pipe.pendingWrites === 0) {
      callback();
      return;
    }
    this.#onWritten = callback;
    this.#updateRef();
    if (this.#pipe.failure) this.#pipe.wake();
  }

  #update(): void {
    const pipe = this.#pipe;
    if (this.destroyed) {
      // A write's buffer is the program's again only once no device can read it.
      if (!pipe.holdsBuffers) this.#onDestroyed?.();
      return;
    }
    // As on TCP, `finish` comes before whatever the peer sent in answer to our end.
    if (this.#onWritten || this.#onFinished) this.#completeWrites();
    const delivered = this.#deliver();
    if (!pipe.failure || this.destroyed) return;
    // What has arrived gets a turn to be read before the failure, which would discard it.
    if (delivered) pipe.wake();
    else this.#fail(pipe.failure);
  }

  #completeWrites(): void {
    const pipe = this.#pipe;
    const onWritten = this.#onWritten;
    if (onWritten && pipe.progress !== this.#lastProgress) {
      this.#lastProgress = pipe.progress;
      this.countWritten(0);
    }
    // While corked, Node would not hand the later writes over, and a `destroy` would then give their buffers back at once.
    if (onWritten && pipe.pendingWrites <= (this.writableCorked ? 0 : this.#aheadInPipe)) {
      this.#onWritten = undefined;
      this.#updateRef();
      onWritten();
    }
    const onFinished = this.#onFinished;
    if (onFinished && pipe.isShutDown && !this.#droppedWrite) {
      this.#onFinished = undefined;
      this.#updateRef();
      onFinished();
    }
  }

  /** Says whether it pushed anything. */
  #deliver(): boolean {
    const pipe = this.#pipe;
    const { received } = pipe;
    const reader = this.#reader;
    let delivered = false;
    while (reader && !reader.isPaused && received.bytes > 0) {
      const { buffer, onread } = reader;
      const count = received.read(buffer);
      if (count === 0) {
        this.destroy(invalidArgument('onread.buffer', 'a buffer that was not transferred away', buffer));
        break;
      }
      pipe.consumed();
      delivered = true;
      this.bytesRead += count;
      this.countWritten(0);
      if (onread.callback.call(this, count, buffer) === false) reader.isPaused = true;
      reader.buffer = nextBuffer(onread);
    }
    while (!reader && this.#wantsData && received.bytes > 0) {
      const chunk = received.take();
      pipe.consumed();
      delivered = true;
      if (this.#consumer && this.readableFlowing && this.readableLength === 0) {
        this.bytesRead += chunk.length;
        this.countWritten(0);
        this.#consumer(chunk);
        continue;
      }
      // A handler may ask for more from within `push`.
      this.#wantsData = this.#readCameShort = false;
      try {
        if (this.push(chunk)) this.#wantsData = true;
      } catch (error) {
        this.#wantsData = true;
        throw error;
      }
    }
    if (!pipe.peerEnded || received.bytes > 0 || reader?.isPaused || this.#pushedEnd || this.destroyed)
      return delivered;
    this.#pushedEnd = true;
    this.push(null);
    return true;
  }

  /** As on a socket, a failure shows when it stops a write, or when the reader comes to it. */
  #fail(failure: Error): void {
    const { peerEnded, endsByReset } = this.#pipe;
    const stopsWriting = this.#onWritten !== undefined || this.#onFinished !== undefined;
    const isAllRead =
      this.#wantsData && !this.#reader?.isPaused && (!endsByReset || this.readableLength === 0 || this.#readCameShort);
    if (stopsWriting && peerEnded && errorCode(failure) === 'ECONNRESET') {
      this.destroy(this.#writeError('EPIPE', { detail: 'the peer closed the connection before it had everything' }));
    } else if (stopsWriting || (isAllRead && !peerEnded)) {
      this.destroy(failure);
    }
  }

  #writeError(code: string, details: { detail?: string; hint?: string }): Error {
    return socketError(code, 'write', { host: this.remoteAddress, port: this.remotePort }, details);
  }
}
