import { createHash } from 'node:crypto';
import type { Connection, Listener, ListenOptions, Transport, TransportAddress } from '@verbline/core/api/contract';
import type { RegionDevice, RegionService } from '@verbline/core/backend/one-sided';
import { backingOf, type CommonSettings } from '@verbline/core/transport/allocate';
import { startDeadline } from '@verbline/core/util/deadline';
import { closedError } from '@verbline/core/util/errors';
import { refusalError, UNKNOWN_SECRET } from '../errors.js';
import { decodeHello, encodeAnswer, HELLO_BYTES, onOpening, streamOf, whenClosed } from '../wire.js';
import type { Peers } from './peers.js';
import { respond } from './responder.js';

type Place = Pick<ListenOptions, 'host' | 'port'>;

const servers = new WeakMap<Transport, Map<string, RegionServer>>();

/** Regions are found by this, so that the time a search takes says nothing of a secret. */
function digest(secret: Buffer): string {
  return createHash('sha256').update(secret).digest('base64');
}

/** One listener and its regions. It closes with the last of them. */
export class RegionServer {
  readonly devices = new Set<RegionDevice>();
  isClosed = false;
  readonly #settings: CommonSettings;
  readonly #listening: Promise<Listener>;
  readonly #forget: () => void;
  readonly #regions = new Map<string, { peers: Peers; onClose(): void }>();
  /** Connections that have not been admitted. */
  readonly #strangers = new Set<Connection>();
  /** Regions that are open or on their way. */
  #users = 0;

  /** The caller must `leave` it again. */
  static join(transport: Transport, place: Place): RegionServer {
    const own = servers.get(transport) ?? new Map<string, RegionServer>();
    const key = `${place.host} ${place.port}`;
    const server = own.get(key) ?? new RegionServer(transport, place, () => own.delete(key));
    servers.set(transport, own.set(key, server));
    server.#users++;
    return server;
  }

  private constructor(transport: Transport, place: Place, forget: () => void) {
    this.#settings = backingOf(transport).settings;
    this.#forget = forget;
    this.#listening = this.#listen(transport, place);
  }

  async addresses(): Promise<TransportAddress[]> {
    return (await this.#listening).addresses();
  }

  /** `onClose` hears that the listener has closed. Returns the function that takes the region away. */
  add(secret: Buffer, peers: Peers, onClose: () => void): () => void {
    if (this.isClosed) throw closedError('transport');
    this.#regions.set(digest(secret), { peers, onClose });
    return () => void this.#regions.delete(digest(secret));
  }

  async leave(): Promise<void> {
    if (--this.#users > 0) return;
    this.#stop();
    await (await this.#listening.catch(() => undefined))?.close();
  }

  async #listen(transport: Transport, place: Place): Promise<Listener> {
    const oneSided: RegionService = {
      devices: this.devices,
      admit: (secret) => {
        const region = this.#regions.get(digest(secret));
        if (!region) throw refusalError(UNKNOWN_SECRET);
        return region.peers.memory;
      },
    };
    const listener = await transport.listen({ ...place, exclusive: true, oneSided } as ListenOptions);
    listener.on('connection', (connection) => this.#accept(connection));
    listener.on('error', ({ message }) => {
      const hint = 'Expose them again, and hand out the new tokens.';
      const what = `Regions lost their address ${listener.address().address}, and those with no other were closed`;
      this.#settings.warn({ code: 'VERBLINE_REGIONS_CLOSED', message: `${what}. ${message}`, hint });
    });
    return listener.once('close', () => {
      this.#stop();
      for (const { onClose } of this.#regions.values()) onClose();
    });
  }

  #stop(): void {
    if (!this.isClosed) this.#forget();
    this.isClosed = true;
    for (const connection of this.#strangers) connection.destroy();
  }

  /** A link has `readyTimeout` to show a secret. */
  #accept(connection: Connection): void {
    const stream = streamOf(connection);
    const closed = whenClosed(connection);
    const destroy = (): void => {
      connection.destroy();
      stream.destroy();
    };
    const cancelDeadline = startDeadline(this.#settings.readyTimeout, () => stream.destroy());
    this.#strangers.add(connection);
    void closed.then(() => this.#strangers.delete(connection));
    onOpening(stream.once('close', cancelDeadline), HELLO_BYTES, (bytes) => {
      const hello = decodeHello(bytes);
      if (!hello || !stream.writable) return void stream.destroy();
      const region = this.#regions.get(digest(hello.secret));
      const outcome = region?.peers.admit(hello, { closed, destroy }) ?? UNKNOWN_SECRET;
      if ('code' in outcome) return void stream.end(encodeAnswer(outcome));
      cancelDeadline();
      this.#strangers.delete(connection);
      try {
        region?.peers.offer?.(connection);
      } catch {
        return destroy();
      }
      stream.write(encodeAnswer({ size: outcome.memory.length, isWritable: outcome.isWritable }));
      respond(stream, outcome);
    });
  }
}
