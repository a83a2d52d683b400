import assert from 'node:assert/strict';
import { once } from 'node:events';
import { inspect } from 'node:util';
import type { Backend, Connection, DialOptions, Listener, ListenOptions, Transport } from '@verbline/core';
import { openBackend } from '@verbline/core';
import type { ConformanceOptions } from './options.js';
import { pattern } from './pattern.js';
import { closed, PatternReader } from './streams.js';

export type TestCase = (fixture: Fixture) => Promise<void>;
export type Cases = Record<string, TestCase>;

export interface Pair {
  client: Connection;
  server: Connection;
}

export const HALF_OPEN = { allowHalfOpen: true };
const CLEAN_UP_TIMEOUT = 30_000;
const DAY = 86_400_000;

type PairTest = (client: Connection, server: Connection, fixture: Fixture) => Promise<void>;

/** A case that needs one connection. */
export function paired(test: PairTest, options?: DialOptions): TestCase {
  return (fixture) => fixture.pair(options).then(({ client, server }) => test(client, server, fixture));
}

/** A case that needs one listener. */
export function listening(test: (listener: Listener, fixture: Fixture) => Promise<void>): TestCase {
  return async (fixture) => test(await fixture.listen(), fixture);
}

/** Runs it with the dialer as the first end, and then with the accepting one. */
export function eachWay(test: PairTest, options?: DialOptions): TestCase {
  return async (fixture) => {
    await paired(test, options)(fixture);
    await paired((client, server) => test(server, client, fixture), options)(fixture);
  };
}

/** What one case opens. It fails the case at a deadline or at an error that no case expects, and closes it all. */
export class Fixture {
  readonly backend: Backend;
  readonly options: ConformanceOptions;
  readonly host: string;
  /** The transport that listens. */
  near!: Transport;
  /** The transport that dials. */
  far!: Transport;
  readonly #timeout: number;
  readonly #transports: Transport[] = [];
  readonly #connections = new Map<Connection, string>();
  readonly #mayFail = new WeakSet<Connection>();
  readonly #cleanUps: (() => unknown)[] = [];
  /** Ends the case at once. */
  fail: (error: Error) => void = () => {};

  constructor(backend: Backend, options: ConformanceOptions) {
    this.backend = backend;
    this.options = options;
    this.#timeout = options.timeout ?? 120_000;
    this.host = options.host ?? '127.0.0.1';
  }

  async run(test: TestCase): Promise<void> {
    try {
      await this.#within(this.#timeout, 'The case', async () => {
        this.near = await this.open();
        this.far = await this.open();
        await test(this);
      });
    } catch (error) {
      // The first failure is the one to report; a backend that is broken may well fail to close too.
      await this.#cleanUp().catch(() => {});
      throw error;
    }
    await this.#cleanUp();
  }

  scaled(full: number, quick: number): number {
    return this.options.quick ? quick : full;
  }

  async open(settings: object = {}): Promise<Transport> {
    // On a slow machine, only the case's own deadline should decide that a dial has hung.
    const timeouts = { ms_connection_ready_timeout: Math.min(2 * this.#timeout, DAY) / 1000 };
    const transport = await openBackend(this.backend, { ...timeouts, ...this.options.settings, ...settings });
    this.#transports.push(transport);
    return transport;
  }

  listen(options: ListenOptions = {}, transport = this.near): Promise<Listener> {
    return transport.listen({ host: this.host, ...options });
  }

  /** Dials a port, or an open listener. */
  async dial(to: number | Listener, options: DialOptions = {}, transport = this.far): Promise<Connection> {
    const { address: host, port } = typeof to === 'number' ? { address: this.host, port: to } : to.address();
    return this.watch(await transport.connect({ host, port, ...options }), 'client');
  }

  accept(listener: Listener): Promise<Connection> {
    return new Promise((resolve) => listener.once('connection', (server) => resolve(this.watch(server, 'server'))));
  }

  async connect(listener: Listener, options: DialOptions = {}, transport = this.far): Promise<Pair> {
    const [server, client] = await Promise.all([this.accept(listener), this.dial(listener, options, transport)]);
    return { client, server };
  }

  async pair(options: DialOptions = {}, transport = this.far): Promise<Pair> {
    return this.connect(await this.listen({ allowHalfOpen: options.allowHalfOpen }), options, transport);
  }

  /** Starts an echo server, and gives its port. */
  async echoServer(transport = this.near): Promise<number> {
    const listener = await this.listen({ allowHalfOpen: true }, transport);
    return listener.on('connection', (server) => this.watch(server, 'server').pipe(server)).address().port;
  }

  /** Proves that a new connection to an echo server (by default a new one) works, and closes it. */
  async echoOnce(port?: number, bytes = 1000, transport = this.far): Promise<void> {
    const client = await this.dial(port ?? (await this.echoServer()), {}, transport);
    await Promise.all([new PatternReader(client.end(pattern(bytes))).endAt(bytes), once(client, 'close')]);
  }

  watch(connection: Connection, role: string): Connection {
    this.#connections.set(connection, role);
    void closed(connection);
    return connection.on('error', (cause) => {
      if (!this.#mayFail.has(connection)) this.fail(new Error(`The ${role} failed: ${cause.message}`, { cause }));
    });
  }

  mayFail(...connections: Connection[]): void {
    for (const connection of connections) this.#mayFail.add(connection);
  }

  onCleanUp(cleanUp: () => unknown): void {
    this.#cleanUps.push(cleanUp);
  }

  #within(milliseconds: number, what: string, work: () => Promise<void>): Promise<void> {
    let timer: NodeJS.Timeout;
    return new Promise<void>((resolve, reject) => {
      this.fail = reject;
      const expire = (): void => reject(new Error(`${what} took over ${milliseconds} ms. Open: ${this.#describe()}`));
      timer = setTimeout(expire, milliseconds);
      work().then(resolve, reject);
    }).finally(() => clearTimeout(timer));
  }

  #describe(): string {
    const open = [...this.#connections].filter(([connection]) => !connection.closed).slice(0, 4);
    const states = open.map(([connection, role]) => {
      const { readyState, readableLength, writableLength, writableFinished } = connection;
      return { role, readyState, readableLength, writableLength, writableFinished, ...connection.stats() };
    });
    return inspect(states, { depth: 3, breakLength: Number.POSITIVE_INFINITY });
  }

  #cleanUp(): Promise<void> {
    return this.#within(CLEAN_UP_TIMEOUT, 'Closing', async () => {
      this.mayFail(...this.#connections.keys());
      for (const cleanUp of this.#cleanUps) await cleanUp();
      for (const connection of this.#connections.keys()) connection.destroy();
      await Promise.all(this.#transports.map((transport) => transport.close()));
      for (const transport of this.#transports) {
        const { listeners, connections } = transport.stats();
        assert.deepEqual({ listeners, connections }, { listeners: 0, connections: 0 }, 'Left open after close()');
      }
    });
  }
}
