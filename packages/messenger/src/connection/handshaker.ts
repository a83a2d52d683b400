import { setTimeout as delay } from 'node:timers/promises';
import type { Connection, DialOptions, Listener, Transport, TransportAddress } from '@verbline/core';
import { untilAborted } from '@verbline/core/internal';
import { canBeDialled, formatAddresses, forWire, fromWire } from '../address.js';
import type { LocalEntity, SessionPeer } from '../session/peer.js';
import type { AuthClient } from '../wire/auth.js';
import { formatEntityName } from '../wire/entity.js';
import { noneClient } from '../wire/greeting.js';
import { acceptorHandshake, dialerHandshake, type Peer } from '../wire/handshake.js';
import { takeTurn } from './dial-limit.js';
import { FramedConnection, type FramingOptions } from './framed-connection.js';
import type { Tls } from './tls.js';

export interface HandshakeOptions extends FramingOptions {
  tls: Tls | undefined;
  /** In place of auth none, for dialled connections. */
  authenticate: (() => AuthClient) | undefined;
  /** The most milliseconds for which a handshake pauses on purpose. */
  injectedDelay: number;
}

/** Opens a messenger's connections, and takes each through TLS and authentication. */
export class Handshaker {
  /** Our backends, by preference. */
  readonly types: string[];
  readonly #transport: Transport;
  readonly #local: LocalEntity;
  readonly #options: HandshakeOptions;
  readonly #accepted = new WeakMap<Connection, FramedConnection>();
  #lastGlobalId = 0n;

  constructor(transport: Transport, local: LocalEntity, options: HandshakeOptions) {
    this.types = transport.type.split(',');
    this.#transport = transport;
    this.#local = local;
    this.#options = options;
  }

  newConnection(): FramedConnection {
    return new FramedConnection(this.#options);
  }

  listen(host: string | undefined, port: number | undefined): Promise<Listener> {
    const onread = (socket: Connection): FramedConnection['onread'] => this.connectionOf(socket).onread;
    // TLS does its own reading. The port is exclusive, since a session must come back to the process that has it.
    return this.#transport.listen({ host, port, exclusive: true, onread: this.#options.tls ? undefined : onread });
  }

  /** For an accepted socket, which reads before its listener emits it. */
  connectionOf(socket: Connection): FramedConnection {
    if (!this.#accepted.has(socket)) this.#accepted.set(socket, this.newConnection());
    return this.#accepted.get(socket) as FramedConnection;
  }

  /** `targets` has one address of each type at most. Destroying the connection makes it reject. */
  dial(connection: FramedConnection, peer: SessionPeer, targets: TransportAddress[], type?: string): Promise<Peer> {
    const { tls, readyTimeout: timeout } = this.#options;
    const options: DialOptions = {
      type,
      timeout,
      signal: connection.signal,
      onread: tls ? undefined : connection.onread,
    };
    return takeTurn(JSON.stringify([targets, type]), connection.signal, async () =>
      this.establish(connection, await this.#transport.connect(targets, options), peer),
    );
  }

  /** The connection then has no owner, and its deadline still runs. It is destroyed if this fails. */
  async establish(connection: FramedConnection, socket: Connection, dialled?: SessionPeer): Promise<Peer> {
    const { tls, authenticate, injectedDelay } = this.#options;
    const { signal } = connection;
    const own = { ...this.#local, addresses: forWire(this.#local.addresses) };
    connection.adopt(socket);
    try {
      const secured = tls && (await untilAborted(tls.secure(socket, dialled ? 'client' : 'server'), signal));
      connection.start(secured ?? socket);
      const peerAddress = connection.remoteAddress(dialled?.addresses[0]?.nonce);
      connection.send({ kind: 'HELLO', entityType: own.name.type, peerAddress });
      const peer = await connection.run(
        dialled
          ? dialerHandshake(connection, authenticate?.() ?? noneClient(own), dialled.type)
          : acceptorHandshake(connection, own, ++this.#lastGlobalId),
      );
      if (secured) {
        const addresses = fromWire(peer.greeting?.addresses ?? [], connection.type);
        const address = canBeDialled(addresses) ? formatAddresses(addresses) : undefined;
        await untilAborted(tls.checkClaim(secured, peer.name && formatEntityName(peer.name), address), signal);
      }
      if (injectedDelay > 0) await untilAborted(delay(Math.random() * injectedDelay), signal);
      return peer;
    } catch (error) {
      connection.fail(error as Error);
      throw error;
    }
  }
}
