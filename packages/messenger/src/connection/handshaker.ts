import { setTimeout as delay } from 'node:timers/promises';
import type { Connection, Listener, ListenOptions, Transport, TransportAddress } from '@verbline/core';
import { untilAborted, withDeadline } from '@verbline/core/internal';
import { canBeDialled, formatAddresses, forWire, fromWire } from '../address.js';
import type { CephDialect } from '../dialect.js';
import { handshakeTimeout, ignore } from '../errors.js';
import { milliseconds, type Settings } from '../options.js';
import type { LocalEntity, SessionPeer } from '../session/peer.js';
import type { Greeting } from '../wire/auth.js';
import { noneClient, noneServer } from '../wire/auth-none.js';
import { formatEntityName } from '../wire/entity.js';
import { ClientHandshake, type Handshake, type Peer, ServerHandshake } from '../wire/handshake.js';
import { Output } from '../wire/output.js';
import { FramedConnection } from './framed-connection.js';
import type { Tls } from './tls.js';

export interface Established {
  /** It has no owner yet, and its deadline still runs. */
  connection: FramedConnection;
  peer: Peer;
}

/** The messengers of one transport frame their messages in the same memory. */
const outputs = new WeakMap<Transport, Output>();

/** Opens a messenger's connections, and takes each through TLS and authentication. */
export class Handshaker {
  /** Our backends, by preference. */
  readonly types: string[];
  readonly #transport: Transport;
  readonly #settings: Settings;
  readonly #local: LocalEntity;
  readonly #ceph: CephDialect | undefined;
  readonly #tls: Tls | undefined;
  readonly #output: Output;
  /** Sockets that are reading already, and have yet to be established. */
  readonly #framed = new WeakMap<Connection, FramedConnection>();
  #lastGlobalId = 0n;

  constructor(transport: Transport, settings: Settings, local: LocalEntity, ceph?: CephDialect, tls?: Tls) {
    this.types = transport.type.split(',');
    this.#transport = transport;
    this.#settings = settings;
    this.#local = local;
    this.#ceph = ceph;
    this.#tls = tls;
    this.#output = outputs.get(transport) ?? new Output();
    outputs.set(transport, this.#output);
  }

  listen({ host, port }: ListenOptions): Promise<Listener> {
    const onread = (socket: Connection): FramedConnection['onread'] => {
      const connection = this.#newConnection();
      this.#framed.set(socket, connection);
      return connection.onread;
    };
    // TLS does its own reading. The port is exclusive, since a session must come back to the process that has it.
    return this.#transport.listen({
      host,
      port,
      exclusive: true,
      onread: this.#tls ? undefined : onread,
    } as ListenOptions);
  }

  async connect({ addresses }: SessionPeer, types: string[] | undefined, signal: AbortSignal): Promise<Connection> {
    const targets = addresses.map(({ backend, host, port }) => ({ type: backend, host, port }) as TransportAddress);
    const timeout = milliseconds(this.#settings.ms_connection_ready_timeout);
    const connection = this.#newConnection();
    const onread = this.#tls ? undefined : connection.onread;
    const socket = await this.#transport.connect(targets, {
      type: types?.join(','),
      signal,
      timeout,
      onread,
    } as object);
    this.#framed.set(socket, connection);
    return socket;
  }

  /** `dialled` is undefined for an accepted socket. Destroys the socket if it fails, or if the signal aborts. */
  async establish(socket: Connection, dialled: SessionPeer | undefined, signal: AbortSignal): Promise<Established> {
    const { ms_connection_ready_timeout, ms_inject_internal_delays } = this.#settings;
    const timeout = milliseconds(ms_connection_ready_timeout);
    const limit = { timeout, onExpiry: () => handshakeTimeout(timeout), signals: [signal] };
    let connection: FramedConnection | undefined;
    socket.on('error', ignore);
    try {
      return await withDeadline(limit, async (expiry) => {
        const tls = this.#tls;
        const secured = tls && (await untilAborted(tls.secure(socket, dialled ? 'client' : 'server'), expiry));
        connection = this.#framed.get(socket) ?? this.#newConnection();
        connection.attach(socket, secured ?? socket);
        const peer = await untilAborted(this.#authenticate(connection, dialled), expiry);
        if (secured) {
          const addresses = fromWire(peer.greeting?.addresses ?? [], connection.type);
          const address = canBeDialled(addresses) ? formatAddresses(addresses) : undefined;
          await untilAborted(tls.checkClaim(secured, peer.name && formatEntityName(peer.name), address), expiry);
        }
        if (ms_inject_internal_delays) await delay(Math.random() * ms_inject_internal_delays * 1000, 0, { signal });
        connection.setDeadline(timeout);
        return { connection, peer };
      });
    } catch (error) {
      (connection ?? socket).destroy();
      throw error;
    }
  }

  #newConnection(): FramedConnection {
    const connection = new FramedConnection(this.#output, this.#settings.ms_inject_socket_failures);
    connection.codec.reader.allowsZeroCrc = this.#ceph?.crcData === false;
    return connection;
  }

  #authenticate(connection: FramedConnection, dialled: SessionPeer | undefined): Promise<Peer> {
    const handshake = this.#handshakeFor(connection, dialled);
    return new Promise((resolve, reject) => {
      connection.codec.writeBanner();
      connection.write();
      connection.own({
        handleBanner: () => handshake.handleBanner(),
        handleControl(frame) {
          const peer = handshake.handleFrame(frame);
          if (!peer) return;
          connection.own(undefined);
          resolve(peer);
        },
        handleFailure: reject,
      });
    });
  }

  #handshakeFor(connection: FramedConnection, dialled: SessionPeer | undefined): Handshake {
    const { name, addresses, usesTls } = this.#local;
    const { ms_max_message_size: maxMessageSize, ms_max_streams, ms_stream_window_bytes } = this.#settings;
    const extensions = { maxStreams: ms_max_streams, streamWindow: ms_stream_window_bytes };
    const own: Greeting = { name, maxMessageSize, addresses: forWire(addresses), extensions };
    const peerAddress = connection.remoteAddress(dialled?.addresses[0]?.nonce);
    const options = {
      codec: connection.codec,
      send: connection.send.bind(connection),
      ownType: name.type,
      peerAddress,
    };
    if (dialled)
      return new ClientHandshake(options, this.#ceph?.authenticate() ?? noneClient(own, usesTls), dialled.type);
    return new ServerHandshake(
      options,
      noneServer(own, () => ++this.#lastGlobalId),
    );
  }
}
