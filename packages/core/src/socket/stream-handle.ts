import { AsyncResource } from 'node:async_hooks';
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import { PassThrough } from 'node:stream';
import { TLSSocket } from 'node:tls';
import type { Connection } from '../api/contract.js';
import { remoteOf } from '../util/address.js';
import { errorCode, socketError } from '../util/errors.js';
import { noteAllocation } from '../util/garbage.js';
import { setImmediate } from '../util/timers.js';
import type { WriteCallback } from './held-callbacks.js';
import type { Received } from './pipe.js';
import { PipeSocket, type Reader } from './pipe-socket.js';
import { LIBUV_READ_BYTES } from './receive-buffer.js';

/** Node's native stream whose I/O is done in JavaScript. TLS, HTTP/2 and the HTTP parser attach to it as to TCP. */
interface JsStream {
  reading: boolean;
  readBuffer(chunk: Uint8Array): void;
  emitEOF(): void;
  finishWrite(request: object, status: number): void;
  finishShutdown(request: object, status: number): void;
  useUserBuffer(buffer: Uint8Array): void;
}

/** Node does not export the class, so this has TLS make an instance. */
function findJsStream(): new () => JsStream {
  const sample = new TLSSocket(new PassThrough() as unknown as Socket, { ca: [] });
  const found = (sample as unknown as { _handle?: { _parent?: object } })._handle?._parent?.constructor ?? Object;
  sample.destroy();
  return found as new () => JsStream;
}

/** Native readers copy what they are given, so one buffer serves them all. */
let scratch: Buffer | undefined;

/** libuv reports an end or a close only after the immediates of the turn that led to it. */
function afterImmediates(action: () => void): void {
  setImmediate(() => setImmediate(action));
}

/** libuv's number for an error code. */
export function statusOf(code: string | undefined, otherwise: 'EPIPE' | 'EIO' = 'EPIPE'): number {
  return -(constants.errno[code as 'EPIPE'] ?? constants.errno[otherwise]);
}

/** Our own words about an error that Node gives too. */
export function explanationOf(error: Error & { hint?: string }): { hint?: string; cause?: Error } {
  const detail = /^\w+ E[A-Z]+ \S+: (.*)/s.exec(error.message)?.[1];
  return {
    hint: detail ? `The cause: ${detail}. ${error.hint ?? ''}`.trim() : error.hint,
    ...(detail && { cause: error }),
  };
}

/** A failure as Node words it, if Node has its code, since programs match its name, message and `errno`. */
function asNodeError(error: Error, syscall: 'read' | 'write'): Error {
  const code = errorCode(error) ?? '';
  if (!(code in constants.errno)) return error;
  const fields = { errno: statusOf(code), code, syscall, ...explanationOf(error) };
  return Object.assign(new Error(`${syscall} ${code}`), fields);
}

/**
 * The `_handle` of a `net.Socket`, over a connection. It follows libuv's rules for TCP, on which Node's native code
 * relies: nothing is delivered while reading is stopped, a write after shutdown fails at once, and an error comes after
 * the data before it. Node's own wrapper for streams asserts in some of these cases.
 */
export class StreamHandle extends findJsStream() implements Reader {
  socket!: Socket & { _unrefTimer(): void };
  connection: Connection | undefined;
  /** The connection again, if it can be read and written without its own stream. */
  pipe: PipeSocket | undefined;
  /** Whether native code may be the reader. Until then chunks go to the socket as they are. */
  isNative = false;
  bytesRead = 0;
  bytesWritten = 0;
  readonly #context = new AsyncResource('verbline.Socket');
  /** What came through the connection's stream: data, and then `null` for the end, or an error. */
  readonly #unread: (Buffer | Error | null)[] = [];
  /** Native writes and shutdowns that have not completed. */
  readonly #requests = new Map<object, 'finishWrite' | 'finishShutdown'>();
  /** A paused HTTP parser must not be given more than libuv would. */
  #nativeReadSize = LIBUV_READ_BYTES;
  #state: 'open' | 'closing' | 'closed' = 'open';
  #isReading = false;
  #hasRef = true;
  #isInRead = false;
  /** The writes that a native reader has made meanwhile. */
  readonly #writtenInRead: object[] = [];

  /** Whoever attaches a native reader asks this first. */
  get isStreamBase(): boolean {
    this.isNative = true;
    return true;
  }

  override useUserBuffer(buffer: Uint8Array): void {
    this.isNative = true;
    this.#nativeReadSize = Math.min(LIBUV_READ_BYTES, buffer.length);
    super.useUserBuffer(buffer);
  }

  attach(connection: Connection): void {
    this.connection = connection;
    // The socket decides when to end, and has writes of its own to flush when the transport closes.
    Object.assign(connection, { allowHalfOpen: true, destroySoon: () => this.socket.destroySoon() });
    if (!this.#hasRef) connection.unref();
    connection.on('error', () => {});
    if (connection instanceof PipeSocket) {
      if (connection.readableLength > 0) this.#unread.push(connection.read() as Buffer);
      this.pipe = connection;
      connection.readWith(this);
    } else connection.on('data', (chunk) => this.#receive(chunk));
    if (connection.readableEnded) this.#unread.push(null);
    else connection.on('end', () => afterImmediates(() => this.#receive(null)));
    if (connection.closed) process.nextTick(() => this.#onClose(connection));
    else connection.on('close', () => afterImmediates(() => this.#onClose(connection)));
    if (this.#isReading) this.onreadstart();
    else this.#updateReading();
  }

  readFrom(received: Received): void {
    if (this.isNative) {
      scratch ??= Buffer.allocUnsafeSlow(LIBUV_READ_BYTES);
      const size = Math.min(received.bytes, this.#nativeReadSize);
      const bytes = size === LIBUV_READ_BYTES ? scratch : new Uint8Array(scratch.buffer, 0, size);
      (this.pipe as PipeSocket).bytesRead += received.read(bytes);
      this.#giveToNative(bytes);
    } else {
      const chunk = received.take(LIBUV_READ_BYTES);
      (this.pipe as PipeSocket).bytesRead += chunk.length;
      this.#push(chunk);
    }
  }

  /** Says whether the connection took everything at once, as the kernel does while it has room. If not, it calls back. */
  send(buffers: Buffer[], callback: WriteCallback): boolean {
    const connection = this.connection as Connection;
    const { pipe } = this;
    let bytes = 0;
    for (let index = 0; index < buffers.length; index++) bytes += (buffers[index] as Buffer).length;
    this.bytesWritten += bytes;
    // A second stream's bookkeeping would cost a program that has just started more than TCP does.
    return pipe?.tryWrite(buffers, bytes) || this.#sendByStream(connection, buffers, callback);
  }

  /** Why a write would fail, if that is known already. */
  writeError(): Error | undefined {
    const connection = this.connection as Connection;
    if (connection.writable) return undefined;
    return asNodeError(connection.errored ?? socketError('EPIPE', 'write', remoteOf(connection)), 'write');
  }

  onwrite(request: object, buffers: Buffer[]): number {
    if (!this.connection || this.#state === 'closed') return statusOf('EBADF');
    const error = this.writeError();
    if (error) return statusOf(errorCode(error));
    const before = this.bytesWritten;
    this.#requests.set(request, 'finishWrite');
    // TLS and HTTP/2 keep their next bytes back until this completes, and drop them if the program ends meanwhile.
    const isTaken = this.send(buffers, (failure) => this.#complete(request, failure));
    if (isTaken && this.#isInRead) this.#writtenInRead.push(request);
    else if (isTaken) process.nextTick(this.#complete, request);
    // Node has copied them for this call.
    noteAllocation(this.bytesWritten - before);
    return 0;
  }

  onshutdown(request: object): number {
    if (!this.connection?.writable) return statusOf('ENOTCONN');
    this.#requests.set(request, 'finishShutdown');
    this.connection.end((error?: Error) => setImmediate(this.#complete, request, error));
    return 0;
  }

  onreadstart(): number {
    this.#isReading = true;
    if (this.#unread.length > 0) setImmediate(() => this.#deliver());
    else this.#updateReading();
    return 0;
  }

  onreadstop(): number {
    this.#isReading = false;
    this.#updateReading();
    return 0;
  }

  isClosing(): boolean {
    return this.#state !== 'open';
  }

  close(callback?: () => void): void {
    if (this.#state !== 'open') return;
    this.#state = 'closing';
    this.#unread.length = 0;
    const connection = this.connection?.destroy();
    const finishClosing = (): void => {
      this.#state = 'closed';
      // First, so that TLS is destroyed and does not report the cancelled requests as a second error.
      callback?.();
      for (const request of this.#requests.keys()) this.#finish(request, statusOf('ECANCELED'));
    };
    // Writes are called back before `close`, and a device may still be reading their buffers.
    afterImmediates(() => (this.pipe?.closed === false ? connection?.once('close', finishClosing) : finishClosing()));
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

  #sendByStream(connection: Connection, buffers: Buffer[], callback: WriteCallback): boolean {
    let isTaken = false;
    const done: WriteCallback = (error) =>
      isTaken || callback(error && asNodeError(connection.errored ?? error, 'write'));
    connection.cork();
    buffers.forEach((buffer, index) => {
      const own = index === buffers.length - 1 ? done : undefined;
      if (this.pipe) this.pipe.writeThrough(buffer, own);
      else connection.write(buffer, own);
    });
    connection.uncork();
    isTaken = connection.writableLength === 0 && !connection.errored;
    return isTaken;
  }

  readonly #complete = (request: object, error?: Error | null): void => {
    const finish = this.#requests.get(request);
    if (!finish || this.#state !== 'open') return;
    this.#finish(request, error ? statusOf(errorCode(error)) : 0);
    if (error && finish === 'finishWrite') setImmediate(() => this.#closeIfStalled(error));
  };

  /** TLS never completes another write once one of its own has failed, and HTTP/2 above it stops reading. */
  #closeIfStalled(error: Error): void {
    this.#deliver();
    if (this.#state !== 'open' || this.#requests.size > 0) return;
    this.socket.destroy(this.connection?.readableEnded ? undefined : error);
  }

  #updateReading(): void {
    const isWanted = this.#isReading && this.#unread.length === 0;
    if (this.pipe) this.pipe.setReading(isWanted);
    else this.connection?.[isWanted ? 'resume' : 'pause']();
  }

  #receive(item: Buffer | Error | null): void {
    // With something ahead of it, a delivery is due already or reading is stopped.
    if (this.#state === 'open' && this.#unread.push(item) === 1) this.#deliver();
  }

  #deliver(): void {
    while (this.#isReading && this.#unread.length > 0) {
      const item = this.#unread.shift() as Buffer | Error | null;
      if (item === null) this.emitEOF();
      else if (item instanceof Error) this.socket.destroy(asNodeError(item, 'read'));
      else if (this.isNative) {
        if (item.length > this.#nativeReadSize) this.#unread.unshift(item.subarray(this.#nativeReadSize));
        this.#giveToNative(item.subarray(0, this.#nativeReadSize));
      } else this.#context.runInAsyncScope(this.#push, this, item);
    }
    this.#updateReading();
  }

  #push(chunk: Buffer): void {
    this.bytesRead += chunk.length;
    this.socket._unrefTimer();
    if (this.socket.push(chunk)) return;
    this.reading = false;
    this.onreadstop();
  }

  #giveToNative(bytes: Uint8Array): void {
    this.bytesRead += bytes.length;
    // What it makes of them reaches the program in fresh buffers.
    noteAllocation(bytes.length);
    // Ticks run inside the reader's callbacks and its writes, where it cannot take a completion.
    this.#isInRead = true;
    try {
      this.readBuffer(bytes);
    } finally {
      this.#isInRead = false;
      while (this.#writtenInRead.length > 0) process.nextTick(this.#complete, this.#writtenInRead.shift());
    }
  }

  /** Node frees a request during which a tick has thrown, and would crash if that were finished. */
  #finish(request: object, status: number): void {
    const finish = this.#requests.get(request);
    this.#requests.delete(request);
    if (finish && (request as { getAsyncId(): number }).getAsyncId() >= 0) this[finish](request, status);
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
