import { createHash, randomBytes } from 'node:crypto';
import { markAsUntransferable } from 'node:worker_threads';
import {
  type Connection,
  type Listener,
  type ListenOptions,
  type Transport,
  type TransportAddress,
  VerblineError,
} from '@verbline/core';
import {
  CARRIER,
  closedError,
  isWildcard,
  type RegionDevice,
  type RegionService,
  type RegionSettings,
  regionSettingsOf,
  SECRET_BYTES,
} from '@verbline/core/internal';
import { type Refusal, refusalError, TOO_MANY_PEERS, UNKNOWN_SECRET } from './errors.js';
import { type Admission, serveFramed } from './framed/responder.js';

type Place = Pick<ListenOptions, 'host' | 'port'>;

interface Entry {
  readonly memory: Buffer;
  readonly isWritable: boolean;
  /** Each cuts off a device or a framed connection from the memory. */
  readonly revokers: Set<() => Promise<void>>;
  peers: number;
  closing?: Promise<void>;
}

interface Exposed {
  memory: Buffer;
  secret: Buffer;
  addresses: TransportAddress[];
  close(): Promise<void>;
}

const servers = new WeakMap<Transport, Map<string, RegionServer>>();

function ignore(): void {}

/** Regions are found by this, so that the time a search takes says nothing of a secret. */
function digest(secret: Buffer): string {
  return createHash('sha256').update(secret).digest('base64');
}

/** One listener and its regions. It closes with the last of them. */
export class RegionServer {
  readonly #settings: RegionSettings;
  readonly #listening: Promise<Listener>;
  readonly #forget: () => void;
  readonly #devices = new Set<RegionDevice>();
  readonly #regions = new Map<string, Entry>();
  /** Framed connections that have not been admitted. */
  readonly #strangers = new Set<Connection>();
  /** Regions that are open or on their way. */
  #users = 0;
  #isClosed = false;

  static expose(transport: Transport, place: Place, size: number, isWritable: boolean): Promise<Exposed> {
    const own = servers.get(transport) ?? new Map<string, RegionServer>();
    const key = `${place.host} ${place.port}`;
    const server = own.get(key) ?? new RegionServer(transport, place, () => own.delete(key));
    servers.set(transport, own.set(key, server));
    return server.#expose(size, isWritable);
  }

  private constructor(transport: Transport, place: Place, forget: () => void) {
    this.#settings = regionSettingsOf(transport);
    this.#forget = forget;
    this.#listening = this.#listen(transport, place);
  }

  async #listen(transport: Transport, place: Place): Promise<Listener> {
    const oneSided: RegionService = {
      devices: this.#devices,
      admit: (secret) => {
        const entry = this.#find(secret);
        if ('code' in entry) throw refusalError(entry);
        entry.peers++;
        return { memory: entry.memory, leave: () => entry.peers-- };
      },
    };
    const listener = await transport.listen({ ...place, exclusive: true, oneSided } as ListenOptions);
    listener.on('connection', (connection) => this.#accept(connection));
    listener.on('error', ({ message }) => {
      const hint = 'Expose them again, and hand out the new tokens.';
      this.#settings.warn({ code: 'VERBLINE_REGIONS_CLOSED', message: `Regions were closed. ${message}`, hint });
    });
    return listener.once('close', () => {
      this.#stop();
      for (const key of this.#regions.keys()) void this.#close(key);
    });
  }

  async #expose(size: number, isWritable: boolean): Promise<Exposed> {
    this.#users++;
    const revokers = new Set<() => Promise<void>>();
    try {
      const addresses = (await this.#listening).addresses();
      if (this.#isClosed) throw closedError('transport');
      checkDiallable(addresses);
      const [first] = this.#devices;
      const memory = first?.createMemory(size) ?? Buffer.alloc(size);
      // A framed reply is sent from the memory itself.
      markAsUntransferable(memory.buffer);
      for (const device of this.#devices) revokers.add(device.expose(memory, isWritable));
      const secret = randomBytes(SECRET_BYTES);
      const entry: Entry = { memory, isWritable, revokers, peers: 0 };
      this.#regions.set(digest(secret), entry);
      return { memory, secret, addresses, close: () => entry.closing ?? this.#close(digest(secret)) };
    } catch (error) {
      await this.#release(revokers);
      throw error;
    }
  }

  #close(key: string): Promise<void> {
    const entry = this.#regions.get(key) as Entry;
    this.#regions.delete(key);
    entry.closing = this.#release(entry.revokers);
    return entry.closing;
  }

  async #release(revokers: Entry['revokers']): Promise<void> {
    await Promise.all([...revokers].map((revoke) => revoke()));
    if (--this.#users > 0) return;
    this.#stop();
    await this.#listening.then((listener) => listener.close(), ignore);
  }

  #stop(): void {
    if (!this.#isClosed) this.#forget();
    this.#isClosed = true;
    for (const connection of this.#strangers) connection.destroy();
  }

  #find(secret: Buffer): Entry | Refusal {
    const entry = this.#regions.get(digest(secret));
    if (!entry) return UNKNOWN_SECRET;
    return entry.peers < this.#settings.maxPeers ? entry : TOO_MANY_PEERS;
  }

  #accept(connection: Connection): void {
    connection.on('error', ignore);
    if (CARRIER in connection) return;
    const closed = new Promise<void>((resolve) => connection.once('close', () => resolve()));
    const revoke = (): Promise<void> => {
      connection.destroy();
      return closed;
    };
    this.#strangers.add(connection);
    connection.once('close', () => this.#strangers.delete(connection));
    serveFramed(connection, this.#settings.readyTimeout, (secret): Admission | Refusal => {
      const entry = this.#find(secret);
      if ('code' in entry) return entry;
      this.#strangers.delete(connection);
      entry.peers++;
      entry.revokers.add(revoke);
      connection.once('close', () => {
        entry.peers--;
        entry.revokers.delete(revoke);
      });
      return entry;
    });
  }
}

function checkDiallable(addresses: TransportAddress[]): void {
  const wildcard = addresses.find(({ host }) => isWildcard(host));
  if (!wildcard) return;
  const message = `A region cannot be exposed on ${wildcard.host}, since its token must name an address that peers can dial`;
  throw new VerblineError('EADDRNOTAVAIL', message, {
    hint: 'Pass one address of this host as host; `ip address` lists them.',
  });
}
