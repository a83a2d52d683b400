import { AsyncResource } from 'node:async_hooks';
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import { PassThrough } from 'node:stream';
import { TLSSocket } from 'node:tls';
import type { Connection } from '../api/contract.js';
import { errorCode, socketError } from '../util/errors.js';
import { setImmediate } from '../util/timers.js';
import { PipeSocket } from './pipe-socket.js';

/** Node's native stream whose I/O is done in JavaScript. TLS, HTTP/2 and the HTTP parser attach to it as to TCP. */
interface JsStream {
  reading: boolean;
  readBuffer(chunk: Uint8Array): void;
  emitEOF(): void;
  finishWrite(request: object, status: number): void;
  finishShutdown(request: object, status: number): void;
  useUserBuffer(buffer: Uint8Array): void;
}

export type WriteCallback = (error?: Error | null) => void;
export type Chunk = { chunk: Buffer | string; encoding?: BufferEncoding };

/** Node does not export the class, so this has TLS make an instance. */
function findJsStream(): new () => JsStream {
  const sample = new TLSSocket(new PassThrough() as unknown as Socket, { ca: [] });
  const found = (sample as unknown as { _handle?: { _parent?: object } })._handle?._parent?.constructor ?? Object;
  sample.destroy();
  return found as new () => JsStream;
}

/** What libuv reads at a time. A paused HTTP parser must not be given more. */
const NATIVE_READ_SIZE = 65536;

/** libuv's number for an error code. */
export function statusOf(code: string | undefined, otherwise: 'EPIPE' | 'EIO' = 'EPIPE'): number {
  return -(constants.errno[code as 'EPIPE'] ?? constants.errno[otherwise]);
}

/**
 * The `_handle` of a `net.Socket`, over a connection. It follows libuv's rules for TCP, on which Node's native code
 * relies: nothing is delivered while reading is stopped, requests complete in a later turn, a write after shutdown
 * fails, and an error comes after the data before it. Node's own wrapper for streams asserts in some of these cases.
 */
export class StreamHandle extends findJsStream() {
  socket!: Socket & { _unrefTimer(): void };
  connection: Connection | undefined;
  bytesRead = 0;
  bytesWritten = 0;
  readonly #context = new AsyncResource('verbline.Socket');
  /** Data, then `null` for the end or an error. */
  readonly #unread: (Buffer | Error | null)[] = [];
  /** Native writes and shutdowns that have not completed. */
  readonly #requests = new Map<object, 'finishWrite' | 'finishShutdown'>();
  /** Non-zero once native code may be the reader. Until then chunks go to the socket without a copy. */
  #nativeReadSize = 0;
  #state: 'open' | 'closing' | 'closed' = 'open';
  #isReading = false;
  #hasRef = true;

  /** Whoever attaches a native reader asks this first. */
  get isStreamBase(): boolean {
    this.expectNativeReader();
    return true;
  }

  expectNativeReader(): void {
    this.#nativeReadSize ||= NATIVE_READ_SIZE;
  }

  override useUserBuffer(buffer: Uint8Array): void {
    this.#nativeReadSize = buffer.length;
    super.useUserBuffer(buffer);
  }

  attach(connection: Connection): void {
    this.connection = connection;
    // The socket decides when to end, and has writes of its own to flush when the transport closes.
    Object.assign(connection, { allowHalfOpen: true, destroySoon: () => this.socket.destroySoon() });
    if (!this.#hasRef) connection.unref();
    connection.on('data', (chunk) => this.#receive(chunk)).on('error', () => {});
    if (connection instanceof PipeSocket) connection.consumeWith((chunk) => this.#receive(chunk));
    if (connection.readableEnded) this.#unread.push(null);
    else connection.on('end', () => this.#receive(null));
    if (connection.closed) process.nextTick(() => this.#onClose(connection));
    else connection.on('close', () => this.#onClose(connection));
    connection.resume();
  }

  /** Calls back at once if the connection took everything, as the kernel does while it has room. */
  send(chunks: Chunk[], callback: WriteCallback): void {
    const connection = this.connection as Connection;
    if (!connection.writable) {
      const peer = { host: connection.remoteAddress ?? '', port: connection.remotePort ?? 0 };
      callback(connection.errored ?? socketError('EPIPE', 'write', peer));
      return;
    }
    const buffers: Buffer[] = [];
    let bytes = 0;
    for (let index = 0; index < chunks.length; index++) {
      const { chunk, encoding } = chunks[index] as Chunk;
      // HTTP ends each response with an empty string.
      if (chunk === '' && index > 0) continue;
      const buffer = typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk;
      buffers.push(buffer);
      bytes += buffer.length;
    }
    this.bytesWritten += bytes;
    // A second stream's bookkeeping would cost a program that has just started more than TCP does.
    if (connection instanceof PipeSocket && connection.tryWrite(buffers, bytes)) {
      callback();
      return;
    }
    let isTaken = false;
    const done: WriteCallback = (error) => isTaken || callback(error && (connection.errored ?? error));
    const last = buffers.length - 1;
    if (last > 0) connection.cork();
    for (let index = 0; index <= last; index++) connection.write(buffers[index], index === last ? done : undefined);
    if (last > 0) connection.uncork();
    isTaken = connection.writableLength === 0 && !connection.errored;
    if (isTaken) callback();
  }

  onwrite(request: object, buffers: Buffer[]): number {
    if (!this.connection || this.#state === 'closed') return statusOf('EBADF');
    this.#requests.set(request, 'finishWrite');
    this.send(
      buffers.map((chunk) => ({ chunk })),
      (error) => this.#complete(request, error),
    );
    return 0;
  }

  onshutdown(request: object): number {
    if (!this.connection?.writable) return statusOf('ENOTCONN');
    this.#requests.set(request, 'finishShutdown');
    this.connection.end((error?: Error) => this.#complete(request, error));
    return 0;
  }

  onreadstart(): number {
    this.#isReading = true;
    if (this.#unread.length > 0) setImmediate(() => this.#deliver());
    return 0;
  }

  onreadstop(): number {
    this.#isReading = false;
    return 0;
  }

  isClosing(): boolean {
    return this.#state !== 'open';
  }

  close(callback?: () => void): void {
    if (this.#state !== 'open') return;
    this.#state = 'closing';
    this.#unread.length = 0;
    this.connection?.destroy();
    setImmediate(() => {
      this.#state = 'closed';
      // First, so that TLS is destroyed and does not report the cancelled requests as a second error.
      callback?.();
      for (const [request, finish] of this.#requests) this[finish](request, statusOf('ECANCELED'));
      this.#requests.clear();
    });
  }

  reset(callback: () => void): number {
    if (this.connection?.destroyed === false) this.connection.resetAndDestroy();
    this.close(callback);
    return 0;
  }

  ref(): void {
    this.#hasRef = true;
    this.connection?.ref();
  }

  unref(): void {
    this.#hasRef = false;
    this.connection?.unref();
  }

  hasRef(): boolean {
    return this.#hasRef;
  }

  setNoDelay(enable: boolean): void {
    this.connection?.setNoDelay(enable);
  }

  setKeepAlive(enable: boolean, seconds: number): void {
    this.connection?.setKeepAlive(enable, seconds * 1000);
  }

  getsockname(out: object): number {
    return this.#describe('local', out);
  }

  getpeername(out: object): number {
    return this.#describe('remote', out);
  }

  #describe(side: 'local' | 'remote', out: object): number {
    const { connection } = this;
    const address = connection?.[`${side}Address`];
    if (!address) return statusOf('ENOTCONN');
    Object.assign(out, { address, family: connection[`${side}Family`], port: connection[`${side}Port`] });
    return 0;
  }

  #complete(request: object, error: Error | null | undefined): void {
    setImmediate(() => {
      const finish = this.#requests.get(request);
      if (!finish || this.#state !== 'open') return;
      this.#requests.delete(request);
      this[finish](request, error ? statusOf(errorCode(error)) : 0);
      if (error && finish === 'finishWrite') setImmediate(() => this.#closeIfStalled(error));
    });
  }

  /** TLS never completes another write once one of its own has failed, and HTTP/2 above it stops reading for good. */
  #closeIfStalled(error: Error): void {
    this.#deliver();
    if (this.#state !== 'open' || this.#requests.size > 0) return;
    this.socket.destroy(this.connection?.readableEnded ? undefined : error);
  }

  #receive(item: Buffer | Error | null): void {
    if (this.#state !== 'open') return;
    // With something ahead of it, a delivery is due already or reading is stopped.
    if (this.#unread.push(item) === 1) this.#deliver();
    if (this.#unread.length > 0) this.connection?.pause();
  }

  #deliver(): void {
    while (this.#isReading && this.#unread.length > 0) {
      const item = this.#unread.shift() as Buffer | Error | null;
      if (item === null) this.emitEOF();
      else if (item instanceof Error) this.socket.destroy(item);
      else if (this.#nativeReadSize === 0) this.#context.runInAsyncScope(this.#push, this, item);
      else this.#copyToNative(item);
    }
    if (this.#unread.length === 0 && this.connection?.isPaused()) this.connection.resume();
  }

  #push(chunk: Buffer): void {
    this.bytesRead += chunk.length;
    this.socket._unrefTimer();
    if (!this.socket.push(chunk)) this.reading = this.#isReading = false;
  }

  #copyToNative(chunk: Buffer): void {
    const size = Math.min(chunk.length, this.#nativeReadSize);
    if (size < chunk.length) this.#unread.unshift(chunk.subarray(size));
    this.bytesRead += size;
    this.readBuffer(size < chunk.length ? chunk.subarray(0, size) : chunk);
  }

  #onClose(connection: Connection): void {
    if (this.#state !== 'open' || (connection.readableEnded && connection.writableFinished)) return;
    if (!connection.errored) this.socket.destroy();
    // After the end, as on TCP, only a write finds the error.
    else if (!connection.readableEnded) {
      for (let rest = connection.read(); rest !== null; rest = connection.read()) this.#receive(rest);
      this.#receive(connection.errored);
    }
  }
}
