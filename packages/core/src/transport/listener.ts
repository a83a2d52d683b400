import type { AddressInfo } from 'node:net';
import type { Connection, Listener, ListenerEvents, TransportAddress } from '../api/contract.js';
import type { Acceptor } from '../backend/backend.js';
import { ClosableEmitter } from '../util/emitter.js';
import { ignore } from '../util/errors.js';
import { setImmediate } from '../util/timers.js';

const MAX_WAITING = 1024;

/** The `Listener` of every transport: holds early connections, and closes once. */
export class QueueingListener extends ClosableEmitter<ListenerEvents> implements Listener {
  readonly #waiting = new Set<Connection>();
  #acceptor!: Acceptor;
  #addresses!: () => TransportAddress[];
  #isClosed = false;

  /** Completes the listener once its port is bound. Connections may have been offered before. */
  bound(acceptor: Acceptor, addresses: () => TransportAddress[]): this {
    this.#acceptor = acceptor;
    this.#addresses = addresses;
    return this;
  }

  offer(connection: Connection): void {
    if (!this.#isClosed && this.#waiting.size === 0 && this.emit('connection', connection)) return;
    // Nobody owns it yet, so its failure concerns nobody.
    connection.on('error', ignore);
    if (this.isClosing || this.#waiting.size >= MAX_WAITING) {
      connection.resetAndDestroy();
      return;
    }
    this.#waiting.add(connection);
    connection.once('close', () => this.#waiting.delete(connection));
  }

  fail(error: Error): void {
    if (this.isClosing) return;
    void this.close();
    process.nextTick(() => this.emit('error', error));
  }

  address(): AddressInfo {
    return { ...this.#acceptor.address };
  }

  addresses(): TransportAddress[] {
    return this.#addresses().map((address) => ({ ...address }));
  }

  ref(): this {
    this.#acceptor.ref();
    return this;
  }

  unref(): this {
    this.#acceptor.unref();
    return this;
  }

  protected override handlerAdded(event: keyof ListenerEvents): void {
    // An immediate, so that whoever awaits one connection has asked for the next before it is handed over.
    if (event === 'connection' && this.#waiting.size > 0) setImmediate(() => this.#handOver());
  }

  #handOver(): void {
    try {
      for (const connection of this.#waiting) {
        if (this.listenerCount('connection') === 0) return;
        this.#waiting.delete(connection);
        if (!connection.destroyed) this.emit('connection', connection.off('error', ignore));
      }
    } finally {
      // A handler threw. If the program survives that, every later connection would queue behind the rest for ever.
      if (this.listenerCount('connection') > 0) this.handlerAdded('connection');
    }
  }

  protected async shutDown(): Promise<void> {
    for (const connection of this.#waiting) if (!connection.destroyed) connection.resetAndDestroy();
    this.#waiting.clear();
    await this.#acceptor.close();
    this.#isClosed = true;
    await new Promise((resolve) => process.nextTick(resolve));
    this.emit('close');
  }
}
