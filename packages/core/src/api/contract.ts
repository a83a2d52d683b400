import type { AddressInfo, LookupFunction } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Emitter } from '../util/emitter.js';
import type { ConnectionStats, TransportStats } from './stats.js';

/** Where one backend of a transport listens. */
export interface TransportAddress {
  type: string;
  host: string;
  port: number;
}

/** Reads into the caller's memory in place of `data` events, as the option of `net.connect` does. */
export interface OnRead {
  /** A function is called for the first buffer, and again after each callback. */
  buffer: ArrayBufferView | (() => ArrayBufferView);
  /**
   * The first `count` bytes of `buffer` are new. Any other kind of view comes as a `Uint8Array` over the same memory.
   * Returning `false` pauses the connection until `resume()`.
   */
  callback(count: number, buffer: Uint8Array): unknown;
}

export interface ListenOptions {
  /** An IP address or host name. Loopback by default. */
  host?: string;
  /** 0, the default, takes a free port. */
  port?: number;
  /** Whether accepted connections stay writable after the peer has ended. False by default. */
  allowHalfOpen?: boolean;
  /** Called for each connection, before the `connection` event. */
  onread?: (connection: Connection) => OnRead;
  /** Whether a worker of `node:cluster` keeps the port to itself. By default only with port 0. */
  exclusive?: boolean;
}

export interface DialOptions {
  /** Aborting rejects with an `AbortError`. It has no effect once `connect` has resolved. */
  signal?: AbortSignal;
  /** Milliseconds until `ETIMEDOUT`. The default is `ms_connection_ready_timeout`. */
  timeout?: number;
  localAddress?: string;
  /** These four are those of `net.connect`, for a host name. */
  lookup?: LookupFunction;
  family?: number;
  hints?: number;
  autoSelectFamilyAttemptTimeout?: number;
  allowHalfOpen?: boolean;
  onread?: OnRead;
  /** Dials with this backend alone, such as `'async+posix'`. */
  type?: string;
}

export interface ConnectOptions extends DialOptions {
  /** An IP address or host name. Loopback by default. */
  host?: string;
  port: number;
}

/** Listens and dials. It keeps the process alive only while a listener or connection is open. */
export interface Transport extends AsyncDisposable {
  /** Such as `'async+iwarp'`, or `'async+rdma,async+posix'` for a list. */
  readonly type: string;
  /** Rejects with `EADDRINUSE`, `EADDRNOTAVAIL` or `EACCES` where TCP would. */
  listen(options?: ListenOptions): Promise<Listener>;
  /**
   * Takes one address, or what a listener's `addresses()` gave. Resolves once the connection can carry data.
   * Rejects with `ECONNREFUSED`, `ETIMEDOUT`, `EHOSTUNREACH` or `ENOTFOUND` where TCP would.
   */
  connect(target: ConnectOptions | readonly TransportAddress[], options?: DialOptions): Promise<Connection>;
  stats(): TransportStats;
  /**
   * Closes listeners, and each connection once its peer has taken what was written. One whose peer takes nothing for
   * `ms_close_timeout` fails, and this rejects if it had no `error` listener. May be called twice.
   */
  close(): Promise<void>;
}

export interface ListenerEvents {
  /** A connection that comes while there is no handler waits for one. */
  connection: [connection: Connection];
  /** The listener can accept no more; `close` follows. Thrown if nobody hears it. */
  error: [error: Error];
  close: [];
}

export interface Listener extends Emitter<ListenerEvents>, AsyncDisposable {
  address(): AddressInfo;
  /** One entry for each backend, by preference. `connect` takes the array as it is. */
  addresses(): TransportAddress[];
  ref(): this;
  unref(): this;
  /** Stops accepting, and leaves accepted connections open. May be called twice. */
  close(): Promise<void>;
}

/**
 * Stands in for a `net.Socket`. A written buffer belongs to the connection until its callback; a delivered chunk is
 * the reader's to keep.
 */
export interface Connection extends Duplex {
  /** The backend that carries it, such as `'async+rdma'`. */
  readonly type: string;
  readonly localAddress?: string;
  readonly localPort?: number;
  readonly localFamily?: string;
  readonly remoteAddress?: string;
  readonly remotePort?: number;
  readonly remoteFamily?: string;
  readonly bytesRead: number;
  readonly bytesWritten: number;
  readonly connecting: boolean;
  readonly readyState: 'opening' | 'open' | 'readOnly' | 'writeOnly' | 'closed';
  address(): AddressInfo | Record<string, never>;
  /** Emits `timeout` after this many idle milliseconds, and closes nothing. 0 turns it off. */
  setTimeout(milliseconds: number, callback?: () => void): this;
  setNoDelay(noDelay?: boolean): this;
  setKeepAlive(enable?: boolean, initialDelay?: number): this;
  ref(): this;
  unref(): this;
  /** Ends the stream, and destroys it once all is written. */
  destroySoon(): void;
  /** Drops what is unsent; the peer sees `ECONNRESET`. */
  resetAndDestroy(): this;
  stats(): ConnectionStats;
}
