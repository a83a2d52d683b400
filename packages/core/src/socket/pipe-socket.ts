import { AsyncResource } from 'node:async_hooks';
import type { ConnectionStats } from '../api/stats.js';
import { errorCode, socketError } from '../util/errors.js';
import { BaseConnection, type BaseConnectionOptions } from './base-connection.js';
import { HeldCallbacks, type WriteCallback } from './held-callbacks.js';
import type { Pipe, Received } from './pipe.js';

/** Node hands over the next write only when the last is done. So many more are taken early, to keep a device busy. */
const MAX_AHEAD = 16;

/** Takes a socket's bytes in place of its `data` events. */
export interface Reader {
  /** Whether it hands them to Node's native code, which must be called as libuv would. */
  readonly isNative: boolean;
  /** Takes some of them, and adds their count to the socket's `bytesRead`. */
  readFrom(received: Received): void;
}

/** A `Pipe` as a Node `Duplex` with a socket's semantics. Only this class calls a program's code. */
export class PipeSocket extends BaseConnection {
  readonly held: HeldCallbacks | undefined;
  readonly #pipe: Pipe;
  #reader: Reader | undefined;
  /** `starved` is `wanted`, after a `read` that asked for more than there is. */
  #reading: 'wanted' | 'starved' | 'stopped' | 'ended' = 'wanted';
  #awaitsTopLevel = false;
  /** The write, end or destroy that waits for the pipe, with the async context of its caller. */
  #writing: { kind: 'write' | 'end'; callback: WriteCallback; context: AsyncResource } | undefined;
  #onDestroyed: (() => void) | undefined;
  /** Writes in Node's buffer that the pipe already has, and how many of those are not empty. */
  #ahead = 0;
  #aheadInPipe = 0;
  #lastProgress = 0;
  #resets = false;
  #hasRef = true;
  #keepsAlive = true;
  #droppedWrite = false;

  constructor(pipe: Pipe, options: BaseConnectionOptions) {
    super(options);
    this.#pipe = pipe;
    this.held = pipe.confirmations && new HeldCallbacks(pipe.confirmations, this.#onHold);
    // One poll serves many connections, and each must keep its own async context, as a socket does.
    const scope = new AsyncResource('verbline.Connection');
    pipe.onChange = scope.runInAsyncScope.bind(scope, this.#update, this);
    pipe.setRef(true);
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
    this.#hasRef = true;
    this.#updateRef();
    return this;
  }

  unref(): this {
    this.#hasRef = false;
    this.#updateRef();
    return this;
  }

  resetAndDestroy(): this {
    this.#resets = true;
    return this.destroy();
  }

  readWith(reader: Reader): void {
    this.#reader = reader;
  }

  /** Starts or stops delivering, as `readStart` and `readStop` do for a socket's handle. */
  setReading(isWanted: boolean): void {
    if (this.#reading === 'ended' || isWanted === (this.#reading !== 'stopped')) return;
    this.#reading = isWanted ? 'wanted' : 'stopped';
    const pipe = this.#pipe;
    if (isWanted && (pipe.received.bytes > 0 || pipe.peerEnded || pipe.failure)) pipe.wake();
    if (isWanted !== this.#keepsAlive) this.#updateRef();
  }

  /** Says whether the pipe is done with the chunks. If not, the caller must `write` the same ones at once, corked. */
  tryWrite(chunks: Buffer[], bytes: number): boolean {
    const pipe = this.#pipe;
    if (this.#writing || pipe.failure || this.writableLength > 0 || this.writableCorked) return false;
    this.#writeFrom(chunks, 0);
    const isTaken = pipe.pendingWrites === 0;
    if (isTaken) this.countWritten(bytes);
    else this.#ahead = chunks.length;
    return isTaken;
  }

  /** As `write`, for a stream on top whose own callbacks are held. */
  writeThrough(chunk: Buffer, callback?: WriteCallback): void {
    super.write(chunk, undefined, callback);
  }

  override pause(): this {
    if (this.#reader) this.setReading(false);
    return super.pause();
  }

  override resume(): this {
    if (this.#reader) this.setReading(true);
    return super.resume();
  }

  override read(size?: number): Buffer | string | null {
    const chunk = super.read(size);
    if (size === 0 || !this.#pipe.endsByReset) return chunk;
    if (this.#reading === 'wanted' || this.#reading === 'starved') this.#reading = chunk ? 'wanted' : 'starved';
    if (this.#pipe.failure) this.#pipe.wake();
    return chunk;
  }

  override write(chunk: unknown, encoding?: BufferEncoding | WriteCallback, callback?: WriteCallback): boolean {
    const { held } = this;
    const hasRoom =
      held && typeof encoding === 'function'
        ? super.write(chunk, undefined, held.wrap(encoding))
        : super.write(chunk, encoding, held && typeof callback === 'function' ? held.wrap(callback) : callback);
    if (this.#writing) this.#writeAhead();
    return hasRoom;
  }

  override uncork(): void {
    super.uncork();
    if (this.#writing) this.#writeAhead();
  }

  override _read(): void {
    if (this.#reading === 'stopped' && !this.#reader) this.setReading(true);
  }

  override _write(chunk: Buffer, _encoding: BufferEncoding, callback: WriteCallback): void {
    const pipe = this.#pipe;
    this.countWritten(chunk.length);
    if (this.#ahead > 0) this.#ahead = this.#aheadInPipe = 0;
    else if (!pipe.failure || !this.#dropsWrite()) pipe.write(chunk);
    if (pipe.pendingWrites === 0) callback();
    else this.#await('write', callback);
  }

  override _writev(entries: { chunk: Buffer }[], callback: WriteCallback): void {
    const chunks = entries.map(({ chunk }) => chunk);
    this.countWritten(chunks.reduce((total, { length }) => total + length, 0));
    const first = this.#ahead;
    this.#ahead = this.#aheadInPipe = 0;
    if (first > 0 || !this.#dropsWrite()) this.#writeFrom(chunks, first);
    if (this.#pipe.pendingWrites === 0) callback();
    else this.#await('write', callback);
  }

  override _final(callback: WriteCallback): void {
    this.#await('end', callback);
    this.#pipe.shutdown();
    this.#pipe.wake();
  }

  override _destroy(error: Error | null, callback: WriteCallback): void {
    this.#onDestroyed = () => {
      const pending = this.#writing;
      this.#writing = this.#onDestroyed = undefined;
      this.#updateRef();
      callback(error);
      pending?.callback(error ?? this.#writeError('ECANCELED', { hint: 'The connection was destroyed.' }));
    };
    this.#updateRef();
    this.#pipe.close(this.#resets);
    this.#pipe.wake();
  }

  /** As a socket does: while it reads, unless unreferenced, and while anything that the program asked for is pending. */
  #updateRef(): void {
    const reads = this.#hasRef && !this.destroyed && (this.#reading === 'wanted' || this.#reading === 'starved');
    const keepsAlive = reads || Boolean(this.#writing || this.#onDestroyed || this.held?.queue.length);
    if (keepsAlive !== this.#keepsAlive) this.#pipe.setRef(keepsAlive);
    this.#keepsAlive = keepsAlive;
  }

  readonly #onHold = (): void => {
    if (!this.#keepsAlive) this.#updateRef();
    if (this.#pipe.failure) this.#pipe.wake();
  };

  /**
   * As on TCP, the first write to a peer that has closed goes nowhere, and the next one fails. Failing at
   * once would discard what the peer sent and the program has yet to read.
   */
  #dropsWrite(): boolean {
    const pipe = this.#pipe;
    if (!pipe.failure || !pipe.peerEnded || this.#droppedWrite) return false;
    this.#droppedWrite = this.writableLength > 0;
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

  #await(kind: 'write' | 'end', callback: WriteCallback): void {
    this.#writing = { kind, callback, context: new AsyncResource('verbline.Write') };
    this.#onHold();
  }

  #update(): void {
    const pipe = this.#pipe;
    const { held } = this;
    if (held !== undefined && held.queue.length > 0) {
      held.release(pipe.failure);
      if (!this.#hasRef || this.#reading !== 'wanted') this.#updateRef();
    }
    if (this.destroyed) {
      // A write's buffer is the program's again only once no device can read it.
      if (!pipe.holdsBuffers && !held?.queue.length) this.#onDestroyed?.();
      return;
    }
    // As on TCP, `finish` comes before whatever the peer sent in answer to our end.
    if (this.#writing) this.#completeWrite(this.#writing.kind);
    // On TCP a write is called back before the next read. Node's HTTP client frees a socket twice if it is not.
    if (held !== undefined && held.queue.length > 0 && this.#reader && pipe.received.bytes > 0 && held.precedeInput())
      return;
    const delivered = (pipe.received.bytes > 0 || pipe.peerEnded) && this.#deliver();
    if (!pipe.failure || this.destroyed || this.#awaitsTopLevel) return;
    // What has arrived gets a turn to be read before the failure, which would discard it.
    if (delivered) pipe.wake();
    else this.#fail(pipe.failure);
  }

  #completeWrite(kind: 'write' | 'end'): void {
    const pipe = this.#pipe;
    if (pipe.progress !== this.#lastProgress) this.countWritten(0);
    this.#lastProgress = pipe.progress;
    // While corked, Node would not hand the later writes over, and a `destroy` would then give their buffers back at once.
    const isDone =
      kind === 'write' ? pipe.pendingWrites <= (this.writableCorked ? 0 : this.#aheadInPipe) : pipe.isShutDown;
    const writing = this.#writing;
    if (!isDone || !writing) return;
    this.#writing = undefined;
    this.#updateRef();
    writing.context.runInAsyncScope(writing.callback);
  }

  /** Says whether it delivered anything. */
  #deliver(): boolean {
    const pipe = this.#pipe;
    const { received } = pipe;
    if (this.#reading === 'stopped' || this.#reading === 'ended') return false;
    const hasData = received.bytes > 0;
    if (hasData && this.#reader?.isNative && pipe.atTopLevel) {
      if (!this.#awaitsTopLevel) pipe.atTopLevel(this.#feedAtTopLevel);
      this.#awaitsTopLevel = true;
    } else if (hasData) this.#feed();
    if (!pipe.peerEnded || received.bytes > 0 || this.destroyed) return hasData;
    // A reader that has stopped would not hear of the end, but the stream buffers it.
    if (this.#reader && (this.#reading as string) === 'stopped') return hasData;
    this.#reading = 'ended';
    this.#updateRef();
    this.push(null);
    return true;
  }

  readonly #feedAtTopLevel = (): void => {
    const pipe = this.#pipe;
    this.#awaitsTopLevel = false;
    try {
      this.#feed();
    } finally {
      if (pipe.peerEnded || pipe.failure || pipe.received.bytes > 0) pipe.wake();
    }
  };

  #feed(): void {
    const pipe = this.#pipe;
    const { received } = pipe;
    while (received.bytes > 0 && this.#reading !== 'stopped') {
      pipe.consumed?.();
      if (this.#reader) this.#reader.readFrom(received);
      else {
        this.#reading = 'wanted';
        if (!this.push(received.take())) this.setReading(false);
      }
    }
    if (this.#reader && this.timeout) this.countWritten(0);
  }

  /** As on a socket, a failure shows when it stops a write, or when the reader comes to it. */
  #fail(failure: Error): void {
    const { peerEnded, endsByReset } = this.#pipe;
    const reading = this.#reading;
    const isAllRead = reading === 'starved' || (reading === 'wanted' && (!endsByReset || this.readableLength === 0));
    if (this.#writing && peerEnded && errorCode(failure) === 'ECONNRESET') {
      this.destroy(this.#writeError('EPIPE', { detail: 'the peer closed the connection before it had everything' }));
    } else if (this.#writing || (isAllRead && !peerEnded)) {
      this.destroy(failure);
    }
  }

  #writeError(code: string, details: { detail?: string; hint?: string }): Error {
    return socketError(code, 'write', { host: this.remoteAddress, port: this.remotePort }, details);
  }
}
