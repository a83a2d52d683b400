import { setTimeout as delay } from 'node:timers/promises';
import type { Connection, Listener, Transport, TransportAddress } from '@verbline/core/api/contract';
import { untilAborted } from '@verbline/core/util/deadline';
import { canBeDialled, formatAddresses, forWire, fromWire } from '../address.js';
import { captureContext } from '../context.js';
import type { Setup } from '../options.js';
import type { LocalEntity, SessionPeer } from '../session/peer.js';
import { noneClient } from '../wire/auth.js';
import { typeOf } from '../wire/entity.js';
import { acceptorHandshake, dialerHandshake, type Peer } from '../wire/handshake.js';
import { takeTurn } from './dial-limit.js';
import { FramedConnection, type FramingOptions } from './framed-connection.js';
import type { IoLimits } from './session-io.js';
import type { Tls } from './tls.js';

type Options = FramingOptions & IoLimits & Pick<Setup, 'handshakeDelay' | 'checkMonMode' | 'backoff' | 'failbackDelay'>;

/** Opens a messenger's connections, and takes each through TLS and authentication. */
export class Handshaker {
  readonly local: LocalEntity;
  readonly options: Options;
  /** The messenger's, since a connection outlives the caller who needed it first. */
  readonly context = captureContext();
  readonly #transport: Transport;
  readonly #tls: Tls | undefined;
  readonly #accepted = new WeakMap<Connection, FramedConnection>();
  #lastGlobalId = 0n;

  constructor(transport: Transport, local: LocalEntity, tls: Tls | undefined, options: Options) {
    this.local = local;
    this.#transport = transport;
    this.#tls = tls;
    this.options = options;
  }

  listen(host: string | undefined, port: number | undefined): Promise<Listener> {
    const onread = (socket: Connection): FramedConnection['onread'] => this.connectionOf(socket).onread;
    // TLS does its own reading. The port is exclusive, since a session must come back to the process that has it.
    return this.#transport.listen({ host, port, exclusive: true, onread: this.#tls ? undefined : onread });
  }

  /** For an accepted socket, which reads before its listener emits it. */
  connectionOf(socket: Connection): FramedConnection {
    if (!this.#accepted.has(socket)) this.#accepted.set(socket, new FramedConnection(this.options));
    return this.#accepted.get(socket) as FramedConnection;
  }

  /** `targets` has one address of each type at most. Destroying the connection makes it reject. */
  dial(connection: FramedConnection, peer: SessionPeer, targets: TransportAddress[], type?: string): Promise<Peer> {
    const { signal, onread } = connection;
    const options = { type, signal, timeout: this.options.readyTimeout, onread: this.#tls ? undefined : onread };
    connection.wasDialled = true;
    return takeTurn(JSON.stringify([targets, type]), signal, async () =>
      this.establish(connection, await this.#transport.connect(targets, options), peer),
    );
  }

  /** The connection then has no owner, and its deadline still runs. It is destroyed if this fails. */
  async establish(connection: FramedConnection, socket: Connection, dialled?: SessionPeer): Promise<Peer> {
    const { ceph, handshakeDelay, checkMonMode } = this.options;
    const tls = this.#tls;
    const { signal } = connection;
    const own = { ...this.local, addresses: forWire(this.local.addresses) };
    connection.adopt(socket);
    try {
      const secured = tls && (await untilAborted(tls.secure(socket, dialled ? 'client' : 'server'), signal));
      const peerAddress = connection.remoteAddress(dialled?.addresses[0]?.nonce);
      connection.start(secured ?? socket, { kind: 'HELLO', entityType: typeOf(own.name), peerAddress });
      const exchange = dialled && dialerHandshake(connection, ceph?.authenticate() ?? noneClient(own), dialled.type);
      const peer = await connection.run(exchange ?? acceptorHandshake(connection, own, ++this.#lastGlobalId));
      if (dialled && peer.type === 'mon' && typeOf(own.name) !== 'mon') checkMonMode();
      if (secured) {
        const addresses = fromWire(peer.greeting?.addresses ?? [], connection.type);
        const address = canBeDialled(addresses) ? formatAddresses(addresses) : undefined;
        await untilAborted(tls.checkClaim(secured, peer.name, address), signal);
      }
      if (handshakeDelay > 0) await untilAborted(delay(Math.random() * handshakeDelay), signal);
      return peer;
    } catch (error) {
      connection.fail(error as Error);
      throw error;
    }
  }
}
