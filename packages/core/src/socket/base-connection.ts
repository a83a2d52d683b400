import type { AddressInfo } from 'node:net';
import { Duplex } from 'node:stream';
import type { Connection } from '../api/contract.js';
import type { ConnectionStats } from '../api/stats.js';
import { remoteOf } from '../util/address.js';
import { checkInteger, MAX_TIMEOUT } from '../util/arguments.js';
import { socketError } from '../util/errors.js';
import type { WriteCallback } from './held-callbacks.js';

export interface BaseConnectionOptions {
  type: string;
  local: AddressInfo;
  remote: AddressInfo;
  allowHalfOpen: boolean;
}

/**
 * The members of a `net.Socket`, for a connection that is not one. A subclass implements the stream methods, delivers
 * with `push`, and calls `countWritten` for the bytes of each write that it is given.
 */
export abstract class BaseConnection extends Duplex implements Connection {
  readonly type: string;
  readonly localAddress: string;
  readonly localPort: number;
  readonly localFamily: string;
  readonly remoteAddress: string;
  readonly remotePort: number;
  readonly remoteFamily: string;
  readonly connecting: boolean = false;
  readonly pending: boolean = false;
  bytesRead = 0;
  timeout: number | undefined;
  #bytesTaken = 0;
  #writeEvents = 0;
  /** Not `errored`, which a write that `destroy()` cancels sets too. */
  #hadError = false;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor({ type, local, remote, allowHalfOpen }: BaseConnectionOptions) {
    super({ allowHalfOpen });
    this.type = type;
    this.localAddress = local.address;
    this.localPort = local.port;
    this.localFamily = local.family;
    this.remoteAddress = remote.address;
    this.remotePort = remote.port;
    this.remoteFamily = remote.family;
  }

  abstract ref(): this;
  abstract unref(): this;
  abstract resetAndDestroy(): this;

  /** Counts what is still queued too, as a socket does. */
  get bytesWritten(): number {
    const queued = (this as unknown as { writableBuffer: { chunk: Buffer }[] }).writableBuffer;
    return queued.reduce((total, { chunk }) => total + chunk.length, this.#bytesTaken);
  }

  /** Changes whenever written bytes move on. */
  get progress(): number {
    return this.#writeEvents;
  }

  get readyState(): Connection['readyState'] {
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  }

  address(): AddressInfo {
    return { address: this.localAddress, family: this.localFamily, port: this.localPort };
  }

  stats(): ConnectionStats {
    return { type: this.type, bytesRead: this.bytesRead, bytesWritten: this.bytesWritten };
  }

  setTimeout(milliseconds: number, callback?: () => void): this {
    if (this.destroyed) return this;
    const delay = typeof milliseconds === 'number' ? Math.min(Math.ceil(milliseconds), MAX_TIMEOUT) : milliseconds;
    this.timeout = checkInteger('timeout', delay, 0, MAX_TIMEOUT);
    clearTimeout(this.#idleTimer);
    this.#idleTimer = delay > 0 ? setTimeout(() => this.emit('timeout'), delay).unref() : undefined;
    if (callback && delay > 0) this.once('timeout', callback);
    else if (callback) this.off('timeout', callback);
    return this;
  }

  setNoDelay(_noDelay?: boolean): this {
    return this;
  }

  setKeepAlive(_enable?: boolean, _initialDelay?: number): this {
    return this;
  }

  destroySoon(): void {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', () => this.destroy());
  }

  override push(chunk: Uint8Array | null): boolean {
    if (chunk === null) {
      super.push(null);
      // A socket emits `end` even to a program that never reads, if nothing is buffered.
      this.read(0);
      return false;
    }
    this.bytesRead += chunk.length;
    this.#idleTimer?.refresh();
    return super.push(chunk);
  }

  override write(chunk: unknown, encoding?: BufferEncoding | WriteCallback, callback?: WriteCallback): boolean {
    if (this.allowHalfOpen || !this.writableEnded || !this.readableEnded) {
      return super.write(chunk, encoding as BufferEncoding, callback);
    }
    const error = socketError('EPIPE', 'write', remoteOf(this), { detail: 'the peer has ended the connection' });
    const done = typeof encoding === 'function' ? encoding : callback;
    if (done) process.nextTick(done, error);
    this.destroy(error);
    return false;
  }

  override destroy(error?: Error): this {
    if (!this.destroyed) this.#hadError = Boolean(error);
    clearTimeout(this.#idleTimer);
    this.#idleTimer = undefined;
    return super.destroy(error);
  }

  override emit(event: string | symbol, ...args: unknown[]): boolean {
    return event === 'close' ? super.emit(event, this.#hadError) : super.emit(event, ...args);
  }

  /** Also restarts the idle timeout, so call it with 0 when a long write makes progress. */
  protected countWritten(bytes: number): void {
    this.#bytesTaken += bytes;
    this.#writeEvents++;
    this.#idleTimer?.refresh();
  }
}
