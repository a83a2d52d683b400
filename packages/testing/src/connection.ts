import { BaseConnection, type BaseConnectionOptions } from '@verbline/core';
import { MAX_TIMEOUT, socketError } from '@verbline/core/internal';

const CHUNK = 64 * 1024;

type Callback = (error?: Error | null) => void;

export interface MemoryConnectionOptions extends BaseConnectionOptions {
  allowance: number;
  isStalled(): boolean;
}

/** Holds the event loop open as a socket would. */
export function keepAlive(): NodeJS.Timeout {
  return setInterval(() => {}, MAX_TIMEOUT);
}

/** One end. It keeps what is on its way to it, so that it outlives the end that wrote it. */
export class MemoryConnection extends BaseConnection {
  readonly #allowance: number;
  readonly #isStalled: () => boolean;
  readonly #handle = keepAlive();
  #peer!: MemoryConnection;
  #incoming: Buffer[] = [];
  #incomingBytes = 0;
  /** What follows the incoming bytes. A reset overtakes them. */
  #ending: 'end' | 'reset' | undefined;
  #wantsData = true;
  #writing: { rest: Buffer; callback: Callback } | undefined;
  #turn: NodeJS.Immediate | undefined;

  static pair(...ends: [MemoryConnectionOptions, MemoryConnectionOptions]): [MemoryConnection, MemoryConnection] {
    const [a, b] = [new MemoryConnection(ends[0]), new MemoryConnection(ends[1])];
    a.#peer = b;
    b.#peer = a;
    return [a, b];
  }

  private constructor(options: MemoryConnectionOptions) {
    super(options);
    this.#allowance = options.allowance;
    this.#isStalled = options.isStalled;
  }

  /** Moves what can move, in a later turn of the event loop, as a network would. */
  wake(): void {
    this.#turn ??= setImmediate(() => {
      this.#turn = undefined;
      this.#continueWrite();
      this.#deliver();
    });
  }

  /** Fails this end at once, stalled or not. */
  reset(): void {
    this.#peer.#ending = 'reset';
    this.destroy(this.#error('ECONNRESET', 'read'));
  }

  ref(): this {
    this.#handle.ref();
    return this;
  }

  unref(): this {
    this.#handle.unref();
    return this;
  }

  resetAndDestroy(): this {
    if (!this.destroyed) this.#peer.#ending = 'reset';
    return this.destroy();
  }

  override _read(): void {
    this.#wantsData = true;
    if (this.#incoming.length > 0) this.wake();
  }

  override _write(chunk: Buffer, _encoding: BufferEncoding, callback: Callback): void {
    this.countWritten(chunk.length);
    this.#writing = { rest: chunk, callback };
    this.#continueWrite();
  }

  override _final(callback: Callback): void {
    this.#peer.#ending ??= 'end';
    this.#peer.wake();
    callback();
  }

  override _destroy(error: Error | null, callback: Callback): void {
    clearInterval(this.#handle);
    this.#incoming = [];
    this.#peer.#ending ??= 'end';
    this.#peer.wake();
    this.#finishWrite(error ?? this.#error('ECANCELED', 'write'));
    callback(error);
  }

  #continueWrite(): void {
    const writing = this.#writing;
    const peer = this.#peer;
    if (!writing) return;
    if (peer.destroyed && !this.#isStalled()) {
      this.#finishWrite(this.#error(this.#ending === 'reset' ? 'ECONNRESET' : 'EPIPE', 'write'));
      return;
    }
    while (writing.rest.length > 0 && peer.#incomingBytes < this.#allowance) {
      const piece = writing.rest.subarray(0, Math.min(CHUNK, this.#allowance - peer.#incomingBytes));
      peer.#incoming.push(Buffer.from(piece));
      peer.#incomingBytes += piece.length;
      writing.rest = writing.rest.subarray(piece.length);
      this.countWritten(0);
      peer.wake();
    }
    if (writing.rest.length === 0) this.#finishWrite();
  }

  #finishWrite(error?: Error): void {
    const writing = this.#writing;
    this.#writing = undefined;
    writing?.callback(error);
  }

  #deliver(): void {
    if (this.destroyed || this.#isStalled()) return;
    if (this.#ending === 'reset') {
      this.destroy(this.#error('ECONNRESET', 'read'));
      return;
    }
    // Small writes arrive joined, as on TCP, so that a test cannot lean on their boundaries by accident.
    for (let left = this.#incomingBytes; left > 0 && this.#wantsData && !this.destroyed && !this.#isStalled(); ) {
      let [count, length] = [0, 0];
      while (length < CHUNK && count < this.#incoming.length) length += (this.#incoming[count++] as Buffer).length;
      const pieces = this.#incoming.splice(0, count);
      left -= length;
      this.#incomingBytes -= length;
      this.#wantsData = false;
      if (this.#peer.#writing) this.#peer.wake();
      if (this.push(count === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces))) this.#wantsData = true;
    }
    if (this.#ending === 'end' && this.#incomingBytes === 0 && this.readable) this.push(null);
  }

  #error(code: string, syscall: string): Error {
    return socketError(code, syscall, { host: this.remoteAddress, port: this.remotePort });
  }
}
