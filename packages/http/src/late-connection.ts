import {
  BaseConnection,
  type Connection,
  type ConnectionStats,
  type ConnectOptions,
  type Transport,
} from '@verbline/core';

type Callback = (error?: Error | null) => void;

const NOWHERE = { address: '', family: '', port: 0 };

/** A connection that exists at once and connects later, as `net.connect` gives one, since Node's clients need that. */
export class LateConnection extends BaseConnection {
  override connecting = true;
  override pending = true;
  readonly #dial = new AbortController();
  #inner: Connection | undefined;
  #keepsAlive = true;

  constructor(transport: Transport, target: ConnectOptions) {
    super({ type: transport.type, local: NOWHERE, remote: NOWHERE, allowHalfOpen: false });
    transport.connect({ ...target, allowHalfOpen: true, signal: this.#dial.signal }).then(
      (inner) => this.#attach(inner),
      (error) => this.destroy(error),
    );
  }

  override ref(): this {
    this.#keepsAlive = true;
    this.#inner?.ref();
    return this;
  }

  override unref(): this {
    this.#keepsAlive = false;
    this.#inner?.unref();
    return this;
  }

  override setKeepAlive(enable?: boolean, initialDelay?: number): this {
    this.#whenConnected((inner) => inner.setKeepAlive(enable, initialDelay));
    return this;
  }

  override resetAndDestroy(): this {
    this.#inner?.resetAndDestroy();
    return this.destroy();
  }

  override stats(): ConnectionStats {
    return this.#inner?.stats() ?? super.stats();
  }

  override _read(): void {
    this.#inner?.resume();
  }

  override _writev(chunks: { chunk: Buffer }[], callback: Callback): void {
    for (const { chunk } of chunks) this.countWritten(chunk.length);
    this.#whenConnected((inner) => {
      inner.cork();
      for (const [index, { chunk }] of chunks.entries()) {
        inner.write(chunk, index === chunks.length - 1 ? callback : undefined);
      }
      inner.uncork();
    }, callback);
  }

  override _final(callback: Callback): void {
    this.#whenConnected((inner) => {
      // A transport that closes ends its connections itself.
      if (inner.writableFinished) callback();
      else inner.end(callback);
    }, callback);
  }

  override _destroy(error: Error | null, callback: Callback): void {
    if (this.#inner) this.#inner.destroy();
    else this.#dial.abort();
    this.connecting = false;
    callback(error);
  }

  #whenConnected(use: (inner: Connection) => void, onFailure?: Callback): void {
    const failed = (): void => onFailure?.(this.errored ?? this.#dial.signal.reason);
    if (this.#inner) use(this.#inner);
    else this.once('close', failed).once('connect', () => this.off('close', failed).#whenConnected(use));
  }

  #attach(inner: Connection): void {
    inner.on('error', (error) => this.destroy(error));
    if (this.destroyed) {
      inner.destroy();
      return;
    }
    this.#inner = inner;
    const { type, localAddress, localPort, localFamily, remoteAddress, remotePort, remoteFamily } = inner;
    Object.assign(this, { type, localAddress, localPort, localFamily, remoteAddress, remotePort, remoteFamily });
    this.connecting = this.pending = false;
    if (!this.#keepsAlive) inner.unref();
    inner.on('data', (chunk) => this.push(chunk) || inner.pause());
    inner.on('end', () => this.push(null));
    // After a clean end, what is buffered here is still to be read.
    inner.on('close', () => inner.readableEnded || this.destroy());
    this.emit('connect');
    this.emit('ready');
  }
}
