// From a connection to a link whose peer is authenticated, for both the dialling and the accepting end.
import { setTimeout as delay } from 'node:timers/promises';
import type { TLSSocket } from 'node:tls';
import type { Connection } from '@verbline/core';
import { startDeadline, untilAborted } from '@verbline/core/internal';
import { canBeDialled, formatAddresses, forWire, fromWire } from './address.js';
import { handshakeTimeout, ignore } from './errors.js';
import type { Host } from './host.js';
import { Link } from './link.js';
import { milliseconds } from './options.js';
import type { Greeting } from './wire/auth.js';
import { noneClient, noneServer } from './wire/auth-none.js';
import { type EntityType, formatEntityName } from './wire/entity.js';
import { canonicalHost, type EntityAddress } from './wire/entity-address.js';
import { ClientHandshake, type Handshake, type Peer, ServerHandshake } from './wire/handshake.js';

export interface Established {
  /** It has no owner yet, and its deadline still runs. */
  link: Link;
  peer: Peer;
}

export type Role = { side: 'server' } | { side: 'client'; peerType: EntityType | undefined; nonce: number };

/** Destroys the connection if it fails, or if the signal aborts. */
export async function establish(
  host: Host,
  connection: Connection,
  role: Role,
  signal: AbortSignal,
): Promise<Established> {
  const timeout = milliseconds(host.settings.ms_connection_ready_timeout);
  const expiry = new AbortController();
  const abort = (): void => expiry.abort(signal.reason);
  const cancelDeadline = startDeadline(timeout, () => expiry.abort(handshakeTimeout(timeout)));
  signal.addEventListener('abort', abort);
  connection.on('error', ignore);
  let link: Link | undefined;
  try {
    signal.throwIfAborted();
    const secured = host.tls && (await untilAborted(host.tls.secure(connection, role.side), expiry.signal));
    link = new Link(connection, secured ?? connection, host.settings.ms_inject_socket_failures);
    const peer = await untilAborted(authenticate(host, link, role), expiry.signal);
    if (secured) await untilAborted(checkClaim(host, secured, link, peer), expiry.signal);
    const pause = host.settings.ms_inject_internal_delays * 1000;
    if (pause > 0) await delay(Math.random() * pause, undefined, { signal });
    link.setDeadline(timeout);
    return { link, peer };
  } catch (error) {
    (link ?? connection).destroy();
    throw error;
  } finally {
    cancelDeadline();
    signal.removeEventListener('abort', abort);
  }
}

async function checkClaim({ tls }: Host, socket: TLSSocket, link: Link, { name, greeting }: Peer): Promise<void> {
  const addresses = fromWire(greeting?.addresses ?? [], link.connection.type);
  const address = canBeDialled(addresses) ? formatAddresses(addresses) : undefined;
  await tls?.checkClaim(socket, name && formatEntityName(name), address);
}

function authenticate(host: Host, link: Link, role: Role): Promise<Peer> {
  const handshake = handshakeFor(host, link, role);
  return new Promise((resolve, reject) => {
    link.codec.writeBanner();
    link.write();
    link.own({
      handleBanner: () => handshake.handleBanner(),
      handleControl(frame) {
        const peer = handshake.handleFrame(frame);
        if (!peer) return;
        link.own(undefined);
        resolve(peer);
      },
      handleFailure: reject,
    });
  });
}

/** The other end of a link as an address. */
export function remoteAddress({ remote }: Link, nonce: number): EntityAddress {
  return { kind: 'v2', nonce, host: canonicalHost(remote.host), port: remote.port };
}

function handshakeFor(host: Host, link: Link, role: Role): Handshake {
  const { name, authentication } = host;
  const maxMessageSize = host.settings.ms_max_message_size;
  const greeting: Greeting = { name, maxMessageSize, addresses: forWire(host.addresses) };
  const peerAddress = remoteAddress(link, role.side === 'client' ? role.nonce : 0);
  const options = { codec: link.codec, send: link.send.bind(link), ownType: name.type, peerAddress };
  if (role.side === 'server') {
    return new ServerHandshake(options, authentication.server?.() ?? noneServer(greeting, () => ++host.lastGlobalId));
  }
  const auth = authentication.client?.() ?? noneClient(greeting, host.tls !== undefined);
  return new ClientHandshake(options, auth, role.peerType);
}
