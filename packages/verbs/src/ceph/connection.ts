import { AsyncResource } from 'node:async_hooks';
import { BaseConnection, type BaseConnectionOptions, type ConnectionStats } from '@verbline/core';
import { closedError } from '@verbline/core/internal';
import type { CephWire } from './wire.js';

type Callback = (error?: Error | null) => void;

/** Ceph's wire as a Node `Duplex`. Our `end` closes both directions, and the peer's close is always `ECONNRESET`. */
export class CephConnection extends BaseConnection {
  readonly #wire: CephWire;
  #writing: { rest: Buffer; callback: Callback } | undefined;
  #onFinished: Callback | undefined;
  #wantsData = true;
  /** The program's last `read` asked for more than there is. */
  #isStarved = false;

  constructor(wire: CephWire, options: BaseConnectionOptions) {
    super(options);
    this.#wire = wire;
    wire.notify = AsyncResource.bind(() => this.#update(), 'verbline.Connection');
    wire.engine.requestNotify(wire);
  }

  override stats(): ConnectionStats {
    return { ...super.stats(), rdma: this.#wire.stats() };
  }

  ref(): this {
    if (!this.destroyed) this.#wire.setRef(true);
    return this;
  }

  unref(): this {
    if (!this.destroyed) this.#wire.setRef(false);
    return this;
  }

  resetAndDestroy(): this {
    this.#wire.abort(closedError('connection'));
    return this.destroy();
  }

  /** Every close of the peer's is a failure, so it waits for the program to read what came before. */
  override read(size?: number): Buffer | string | null {
    const chunk = super.read(size);
    if (size === 0) return chunk;
    this.#isStarved = chunk === null;
    if (this.#wire.failure && !this.#wire.closedCleanly) this.#wire.engine.requestNotify(this.#wire);
    return chunk;
  }

  override _read(): void {
    this.#wantsData = true;
    if (this.#wire.hasUnread || this.#wire.failure) this.#wire.engine.requestNotify(this.#wire);
  }

  override _write(chunk: Buffer, _encoding: BufferEncoding, callback: Callback): void {
    this.countWritten(chunk.length);
    this.#writing = { rest: chunk, callback };
    this.#continueWrite();
  }

  /** Each SEND costs the peer a whole receive, so small writes share one. */
  override _writev(chunks: { chunk: Buffer }[], callback: Callback): void {
    this._write(Buffer.concat(chunks.map(({ chunk }) => chunk)), 'binary', callback);
  }

  override _final(callback: Callback): void {
    this.#onFinished = callback;
    this.#wire.close();
    this.#wire.engine.requestNotify(this.#wire);
  }

  override _destroy(error: Error | null, callback: Callback): void {
    const pending = this.#writing?.callback ?? this.#onFinished;
    this.#writing = this.#onFinished = undefined;
    this.#wire.close();
    callback(error);
    pending?.(error ?? closedError('connection'));
  }

  #update(): void {
    const wire = this.#wire;
    const hadUnread = wire.hasUnread && this.#wantsData;
    while (this.#wantsData && wire.hasUnread && !this.destroyed) {
      // A handler may ask for more from within `push`.
      this.#wantsData = this.#isStarved = false;
      if (this.push(wire.read() as Buffer)) this.#wantsData = true;
    }
    if (this.destroyed) return;
    if (!wire.failure) this.#continueWrite();
    // What has arrived is handed over before a failure, which would discard it.
    else if (hadUnread) wire.engine.requestNotify(wire);
    else this.#settle(wire.failure);
  }

  #settle(failure: Error): void {
    const { closedCleanly, hasUnread } = this.#wire;
    if (!closedCleanly) {
      const isAllRead = !hasUnread && (this.readableLength === 0 || this.#isStarved);
      if (isAllRead || this.#writing || this.#onFinished) this.destroy(failure);
      return;
    }
    const onFinished = this.#onFinished;
    this.#onFinished = undefined;
    onFinished?.();
    if (!hasUnread) this.push(null);
  }

  #continueWrite(): void {
    const writing = this.#writing;
    if (!writing) return;
    writing.rest = writing.rest.subarray(this.#wire.write(writing.rest));
    if (writing.rest.length === 0) {
      this.#writing = undefined;
      writing.callback();
    } else if (this.#wire.failure) {
      this.#wire.engine.requestNotify(this.#wire);
    }
  }
}
