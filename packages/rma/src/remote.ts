import { types } from 'node:util';
import { type Connection, type DialOptions, type Transport, VerblineError } from '@verbline/core';
import {
  abortError,
  CARRIER,
  type Carrier,
  checkInteger,
  checkObject,
  checkSignal,
  checkTimeout,
  closedError,
  invalidArgument,
  type OneSidedDial,
  onAbort,
  Queue,
  regionSettingsOf,
  socketError,
  startDeadline,
  withDeadline,
} from '@verbline/core/internal';
import { Call } from './call.js';
import { checkTransport, connectionFailed, type Peer, REFUSALS, refusalError } from './errors.js';
import { openFramed } from './framed/carrier.js';
import type { RegionAccess } from './region.js';
import { decodeToken } from './token.js';

/** The default deadline is counted in this many ticks of one timer, since a timer for each call costs more than a READ. */
const TICKS_TO_DEADLINE = 32;

export interface CallOptions {
  /** Aborting rejects with an `AbortError`. */
  signal?: AbortSignal;
  /** Milliseconds until `ETIMEDOUT`. The default is `ms_rma_timeout`, or for `openRegion` `ms_connection_ready_timeout`. */
  timeout?: number;
}

/** Another process's region. A buffer belongs to its call until that settles, and is never touched afterwards. */
export interface RemoteRegion extends AsyncDisposable {
  /** The backend that carries it. `'async+rdma'` and `'async+iwarp'` use RDMA READ and WRITE. */
  readonly type: string;
  readonly size: number;
  readonly access: RegionAccess;
  /** Fills `buffer` with the bytes from `position` on. */
  read(buffer: ArrayBufferView | ArrayBufferLike, position: number, options?: CallOptions): Promise<void>;
  /** Resolves once the bytes are in the region. One that rejects may still take effect, in whole or in part. */
  write(buffer: ArrayBufferView | ArrayBufferLike, position: number, options?: CallOptions): Promise<void>;
  /** Lets outstanding calls settle, then disconnects. May be called twice. */
  close(): Promise<void>;
}

/** Connects to the region that `token` names, by the first of the transport's backends that its owner has too. */
export async function openRegion(
  transport: Transport,
  token: string,
  options: CallOptions = {},
): Promise<RemoteRegion> {
  checkTransport(transport);
  const { secret, addresses } = decodeToken(token);
  const settings = regionSettingsOf(transport);
  const { signal, timeout = settings.readyTimeout } = checkOptions(options);
  const began = performance.now();
  const dial: DialOptions & OneSidedDial = { signal, timeout, oneSided: secret };
  const connection = await transport.connect(addresses, dial).catch((error: Error) => {
    const refusal = REFUSALS.find(({ message }) => error.message.includes(message));
    throw refusal ? refusalError(refusal) : error;
  });
  const owner = { host: connection.remoteAddress ?? '', port: connection.remotePort ?? 0 };
  const deadline = {
    timeout: Math.max(1, began + timeout - performance.now()),
    onExpiry: () => timedOut('connect', owner, timeout, 'ms_connection_ready_timeout'),
    signals: [signal],
  };
  const carrier = (connection as { [CARRIER]?: Carrier })[CARRIER];
  if (carrier) return new Remote(connection, carrier, owner, settings.callTimeout);
  try {
    const framed = await withDeadline(deadline, (signal) => openFramed(connection, owner, secret, signal));
    return new Remote(connection, framed, owner, settings.callTimeout);
  } catch (error) {
    connection.on('error', () => {}).destroy();
    throw error;
  }
}

class Remote implements RemoteRegion {
  readonly type: string;
  readonly size: number;
  readonly access: RegionAccess;
  readonly #connection: Connection;
  readonly #carrier: Carrier;
  readonly #owner: Peer;
  readonly #timeout: number;
  /** By age. The first has not settled. */
  readonly #calls = new Queue<Call>();
  readonly #closed: Promise<void>;
  /** Why new calls are refused. */
  #failure: Error | undefined;
  #isClosing = false;
  #ticks = 0;
  #cancelTick: (() => void) | undefined;

  constructor(connection: Connection, carrier: Carrier, owner: Peer, timeout: number) {
    this.type = connection.type;
    this.size = carrier.size;
    this.access = carrier.isWritable ? 'read-write' : 'read';
    this.#connection = connection;
    this.#carrier = carrier;
    this.#owner = owner;
    this.#timeout = timeout;
    connection.on('error', () => {});
    this.#closed = new Promise((resolve) => {
      const onClose = (): void => resolve(this.#abandonCalls());
      if (connection.closed) onClose();
      else connection.once('close', onClose);
    });
  }

  read(buffer: ArrayBufferView | ArrayBufferLike, position: number, options?: CallOptions): Promise<void> {
    return this.#call(false, buffer, position, options);
  }

  write(buffer: ArrayBufferView | ArrayBufferLike, position: number, options?: CallOptions): Promise<void> {
    return this.#call(true, buffer, position, options);
  }

  close(): Promise<void> {
    this.#isClosing = true;
    this.#failure = closedError('remote region');
    this.#dropSettled();
    return this.#closed;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #call(isWrite: boolean, buffer: unknown, position: number, options: CallOptions | undefined): Promise<void> {
    let bytes: Uint8Array;
    try {
      bytes = buffer instanceof Uint8Array ? buffer : bytesOf(buffer);
      this.#check(isWrite, bytes.length, position);
      if (options !== undefined && checkOptions(options).signal?.aborted)
        throw abortError(options.signal as AbortSignal);
    } catch (error) {
      return Promise.reject(error);
    }
    if (bytes.length === 0) return Promise.resolve();
    const call = new Call(isWrite, bytes, position, this.#dropSettled);
    if (options !== undefined) this.#watch(call, options);
    if (options?.timeout === undefined) {
      call.startTick = this.#ticks;
      this.#cancelTick ??= startDeadline(this.#timeout / TICKS_TO_DEADLINE, this.#tick);
    }
    this.#calls.push(call);
    this.#carrier.start(call);
    return call.promise;
  }

  #check(isWrite: boolean, length: number, position: number): void {
    if (this.#failure) throw this.#failure;
    if (!(Number.isInteger(position) && position >= 0 && position + length <= this.size)) {
      checkInteger('position', position, 0, this.size);
      const message = `${length} bytes at position ${position} pass the end of the region, which has ${this.size}`;
      const hint = 'Keep the position plus the length of the buffer within remote.size.';
      throw Object.assign(new RangeError(message), { code: 'ERR_OUT_OF_RANGE', hint });
    }
    if (!isWrite || this.#carrier.isWritable) return;
    const hint = "Have the owner expose it with access: 'read-write'.";
    throw new VerblineError('EACCES', 'The region is read-only', { hint });
  }

  #watch(call: Call, { signal, timeout }: CallOptions): void {
    const stopWatching = signal && onAbort(signal, () => call.fail(abortError(signal)));
    const cancelDeadline =
      timeout === undefined ? undefined : startDeadline(timeout, () => this.#expire(call, timeout));
    call.cleanUp = () => {
      stopWatching?.();
      cancelDeadline?.();
    };
  }

  readonly #tick = (): void => {
    const oldest = ++this.#ticks - TICKS_TO_DEADLINE;
    const expired: Call[] = [];
    for (let index = 0; index < this.#calls.length; index++) {
      const call = this.#calls.at(index);
      if (call.startTick < oldest) expired.push(call);
      else if (call.startTick !== Number.POSITIVE_INFINITY) break;
    }
    for (const call of expired) this.#expire(call, this.#timeout);
    const period = this.#timeout / TICKS_TO_DEADLINE;
    this.#cancelTick = this.#calls.length > 0 ? startDeadline(period, this.#tick) : undefined;
  };

  /** A request that a device has cannot be withdrawn. Only the end of the connection gets its buffer back. */
  #expire(call: Call, timeout: number): void {
    if (call.isSettled) return;
    const error = timedOut(call.isWrite ? 'write' : 'read', this.#owner, timeout, 'ms_rma_timeout');
    call.fail(error);
    if (!call.isSettled) this.#connection.destroy(error);
  }

  readonly #dropSettled = (): void => {
    const calls = this.#calls;
    while (calls.length > 0 && calls.at(0).isSettled) calls.shift();
    if (this.#isClosing && calls.length === 0) this.#connection.destroy();
  };

  #abandonCalls(): void {
    const { errored } = this.#connection;
    const error = errored ? connectionFailed(this.#owner, errored) : closedError('transport');
    this.#failure ??= error;
    this.#cancelTick?.();
    while (this.#calls.length > 0) this.#calls.shift().abandon(error);
  }
}

function bytesOf(buffer: unknown): Uint8Array {
  if (ArrayBuffer.isView(buffer)) return new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.byteLength);
  if (types.isAnyArrayBuffer(buffer)) return new Uint8Array(buffer);
  throw invalidArgument('buffer', 'a Buffer, typed array, DataView or ArrayBuffer', buffer);
}

function checkOptions(options: CallOptions): CallOptions {
  checkObject('options', options, 'an object such as { signal, timeout }');
  checkSignal(options.signal);
  if (options.timeout !== undefined) checkTimeout('timeout', options.timeout);
  return options;
}

function timedOut(syscall: string, owner: Peer, timeout: number, setting: string): Error {
  const hint = `Check that the owner's host is up and the path to it works, or raise the call's timeout or ${setting}.`;
  return socketError('ETIMEDOUT', syscall, owner, { detail: `no answer from the region within ${timeout} ms`, hint });
}
