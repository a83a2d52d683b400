import { AsyncResource } from 'node:async_hooks';
import { BaseConnection, type BaseConnectionOptions, type ConnectionStats } from '@verbline/core';
import { closedError, errorCode, socketError } from '@verbline/core/internal';
import type { Stream } from './stream.js';

type Callback = (error?: Error | null) => void;

const NONE: readonly { chunk: Buffer }[] = [];

/** A stream as a Node `Duplex`. Only this class calls a program's code. */
export class RdmaConnection extends BaseConnection {
  readonly #stream: Stream;
  /** The chunks of a `writev`, of which those from `#nextChunk` on were not begun. */
  #chunksLeft = NONE;
  #nextChunk = 0;
  #onWritten: Callback | undefined;
  #onFinished: Callback | undefined;
  #onDestroyed: (() => void) | undefined;
  #lastSent = 0;
  #wantsData = true;
  #pushedEnd = false;
  #resetting = false;
  #refed = true;
  #droppedWrite = false;

  constructor(stream: Stream, options: BaseConnectionOptions) {
    super(options);
    this.#stream = stream;
    // One step of the engine serves many connections, and each must keep its own async context, as a socket does.
    const scope = new AsyncResource('verbline.Connection');
    const update = (): void => this.#update();
    stream.notify = () => scope.runInAsyncScope(update);
    this.#updateSoon();
  }

  override stats(): ConnectionStats {
    return { ...super.stats(), rdma: this.#stream.stats() };
  }

  /** Probing is on by default, so this only changes its interval. */
  override setKeepAlive(enable = false, initialDelay = 0): this {
    this.#stream.protocol.liveness.setInterval(enable && initialDelay >= 1000 ? initialDelay / 1000 : undefined);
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

  override _read(): void {
    this.#wantsData = true;
    if (this.#stream.protocol.inbox.bytes > 0 || this.#stream.failure) this.#updateSoon();
  }

  override _write(chunk: Buffer, _encoding: BufferEncoding, callback: Callback): void {
    this.countWritten(chunk.length);
    if (this.#dropsWrite() || this.#stream.write(chunk)) callback();
    else this.#awaitWrite(callback);
  }

  override _writev(chunks: { chunk: Buffer }[], callback: Callback): void {
    this.countWritten(chunks.reduce((total, { chunk }) => total + chunk.length, 0));
    this.#chunksLeft = chunks;
    this.#nextChunk = 0;
    if (this.#dropsWrite() || this.#writeChunksLeft()) callback();
    else this.#awaitWrite(callback);
  }

  override _final(callback: Callback): void {
    this.#onFinished = callback;
    this.#updateRef();
    this.#stream.end();
    if (this.#stream.failure) this.#updateSoon();
  }

  override _destroy(error: Error | null, callback: Callback): void {
    const stream = this.#stream;
    stream.close();
    if (this.#resetting) stream.abort(closedError('connection'));
    this.#chunksLeft = NONE;
    this.#onDestroyed = () => {
      const pending = this.#onWritten ?? this.#onFinished;
      this.#onWritten = this.#onFinished = undefined;
      callback(error);
      pending?.(
        error ?? socketError('ECANCELED', 'write', stream.route.peer, { hint: 'The connection was destroyed.' }),
      );
    };
    this.#updateSoon();
  }

  #updateSoon(): void {
    this.#stream.engine.requestNotify(this.#stream);
  }

  /** As on a socket, a pending write or end keeps the process alive even after `unref`. */
  #updateRef(): void {
    if (this.destroyed) return;
    this.#stream.setRef(this.#refed || this.#onWritten !== undefined || this.#onFinished !== undefined);
  }

  /**
   * As on TCP, the first write to a peer that has closed goes nowhere, and the next write or the end fails. Failing at
   * once would discard what the peer sent and the program has yet to read.
   */
  #dropsWrite(): boolean {
    const { failure, protocol } = this.#stream;
    if (!failure || !protocol.peerEnded || this.#droppedWrite) return false;
    this.#droppedWrite = this.writableLength > 0 && protocol.inbox.bytes + this.readableLength > 0;
    return this.#droppedWrite;
  }

  #awaitWrite(callback: Callback): void {
    this.#onWritten = callback;
    this.#updateRef();
    if (this.#stream.failure) this.#updateSoon();
  }

  #writeChunksLeft(): boolean {
    while (this.#nextChunk < this.#chunksLeft.length) {
      const { chunk } = this.#chunksLeft[this.#nextChunk++] as { chunk: Buffer };
      if (!this.#stream.write(chunk)) return false;
    }
    this.#chunksLeft = NONE;
    return true;
  }

  #update(): void {
    if (this.destroyed) {
      this.#finishDestroying();
      return;
    }
    // As on TCP, `finish` comes before whatever the peer sent in answer to our end.
    this.#advanceWriting();
    const delivered = this.#deliver();
    const { failure } = this.#stream;
    if (!failure || this.destroyed) return;
    // What has arrived gets a turn to be read before the failure, which would discard it.
    if (delivered) this.#updateSoon();
    else this.#fail(failure);
  }

  /** The write's buffer is the program's again only once the peer cannot read it. */
  #finishDestroying(): void {
    const done = this.#onDestroyed;
    if (!done || this.#stream.protocol.outbox.isExposed) return;
    this.#onDestroyed = undefined;
    done();
  }

  /** Says whether it pushed anything. */
  #deliver(): boolean {
    const stream = this.#stream;
    let delivered = false;
    while (this.#wantsData && !this.destroyed) {
      const chunk = stream.read();
      if (!chunk) break;
      delivered = true;
      // A handler may ask for more from within `push`.
      this.#wantsData = false;
      try {
        if (this.push(chunk)) this.#wantsData = true;
      } catch (error) {
        this.#wantsData = true;
        throw error;
      }
    }
    if (!stream.protocol.peerEnded || stream.protocol.inbox.bytes > 0 || this.#pushedEnd || this.destroyed)
      return delivered;
    this.#pushedEnd = true;
    this.push(null);
    return true;
  }

  #advanceWriting(): void {
    const { failure, protocol } = this.#stream;
    const onWritten = this.#onWritten;
    if (onWritten && this.#continueWrite()) {
      this.#onWritten = undefined;
      this.#updateRef();
      onWritten();
    }
    const onFinished = this.#onFinished;
    const nothingLost = failure && protocol.peerEnded && protocol.allHeld && !this.#droppedWrite;
    if (onFinished && (protocol.ourEnd === 'held' || nothingLost)) {
      this.#onFinished = undefined;
      this.#updateRef();
      onFinished();
    }
  }

  /** As on a socket, a failure shows when it stops a write, or when the reader comes to it. */
  #fail(failure: Error): void {
    const { protocol, route } = this.#stream;
    const stopsWriting = this.#onWritten !== undefined || this.#onFinished !== undefined;
    if (stopsWriting && protocol.peerEnded && errorCode(failure) === 'ECONNRESET') {
      const detail = 'the peer closed the connection before it had everything';
      this.destroy(socketError('EPIPE', 'write', route.peer, { detail }));
    } else if (stopsWriting || (!protocol.peerEnded && this.#wantsData)) {
      this.destroy(failure);
    }
  }

  #continueWrite(): boolean {
    const done = this.#stream.write() && this.#writeChunksLeft();
    const { sent } = this.#stream.protocol.outbox;
    if (sent !== this.#lastSent) this.countWritten(0);
    this.#lastSent = sent;
    return done;
  }
}
