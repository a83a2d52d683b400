import { type Connection, formatAddress, VerblineError } from '@verbline/core';
import { errorCode } from '@verbline/core/util/errors';
import { addressKey, forWire, fromWire } from '../address.js';
import type { Refusal } from '../api.js';
import { asError, authError, missingFeatures, protocolError } from '../errors.js';
import type { SessionMachine } from '../session/machine.js';
import { randomCookie } from '../session/sequence.js';
import { type Control, type Exchange, expectFrame } from '../wire/control.js';
import { type EntityType, gidOf } from '../wire/entity.js';
import { compareAddresses, type EntityAddress } from '../wire/entity-address.js';
import type { Peer } from '../wire/handshake.js';
import type { FramedConnection } from './framed-connection.js';
import type { Handshaker } from './handshaker.js';
import { SessionIo } from './session-io.js';

const MAX_HANDSHAKES = 4096;
/** A peer that goes away by itself, such as a probe or the loser of a race, has not been refused. */
const DEPARTURES = /^(ECONNRESET|EPIPE|ERR_VERBLINE_INJECTED)$/;
const WAIT = { kind: 'WAIT' } as const;

type Known = SessionMachine | undefined;

export interface AcceptorOwner {
  find(key: string): Known;
  create(type: EntityType, addresses: EntityAddress[]): SessionMachine;
  refused(refusal: Refusal): void;
}

/** Takes accepted connections through the handshake, and gives each the session that msgr2's rules say. */
export class SessionAcceptor {
  readonly #handshaker: Handshaker;
  readonly #owner: AcceptorOwner;
  /** Oldest first. */
  readonly #handshakes = new Set<FramedConnection>();

  constructor(handshaker: Handshaker, owner: AcceptorOwner) {
    this.#handshaker = handshaker;
    this.#owner = owner;
  }

  /** `rank` is the index of the address at which it came, among ours. */
  async accept(socket: Connection, rank: number): Promise<void> {
    const connection = this.#handshaker.connectionOf(socket);
    // The oldest goes, so that silent connections cannot keep honest ones out.
    if (this.#handshakes.size >= MAX_HANDSHAKES) this.abandon(1);
    this.#handshakes.add(connection);
    try {
      await connection.run(this.#negotiate(connection, await this.#handshaker.establish(connection, socket), rank));
    } catch (error) {
      if (!this.#handshakes.delete(connection) || DEPARTURES.test(errorCode(error) ?? '')) return;
      this.#owner.refused({ error: asError(error), address: formatAddress(connection.remote) });
    }
  }

  /** Drops that many of the oldest handshakes. */
  abandon(count = this.#handshakes.size): void {
    for (const connection of this.#handshakes) {
      if (count-- === 0) return;
      this.#handshakes.delete(connection);
      connection.destroy();
    }
  }

  *#negotiate(connection: FramedConnection, peer: Peer, rank: number): Exchange<void> {
    for (;;) {
      const frame = yield* expectFrame('CLIENT_IDENT', 'SESSION_RECONNECT');
      const addresses = fromWire(frame.addresses, connection.type);
      if (frame.kind === 'CLIENT_IDENT') this.#checkIdent(connection, frame);
      const known = this.#find(addresses, peer);
      const refusal = frame.kind === 'CLIENT_IDENT' ? decideIdent(known, frame, peer) : decideReconnect(known, frame);
      if (refusal === WAIT) known?.dialer.retryNow();
      if (refusal) {
        connection.send(refusal);
        continue;
      }
      const session = known && known.state !== 'closed' ? known : this.#owner.create(peer.type, addresses);
      session.peer.accepted(peer);
      session.sequence.peerGlobalSeq = frame.globalSeq;
      connection.send(frame.kind === 'CLIENT_IDENT' ? begin(session, frame) : resume(session, frame));
      this.#handshakes.delete(connection);
      return void new SessionIo(connection, session, this.#handshaker.options, rank);
    }
  }

  /** The session that the connection would take over, if it has the right to. */
  #find(addresses: EntityAddress[], peer: Peer): Known {
    if (addresses.length === 0) throw protocolError('an ident with no address');
    const key = addressKey(addresses);
    const announced = peer.greeting?.addresses ?? [];
    // `tls.authorize` has checked the address in the greeting, so no other may be claimed.
    if (this.#handshaker.local.usesTls && addresses.some(({ port }) => port > 0) && addressKey(announced) !== key) {
      throw authError('The peer claims an address that it did not announce', 'Let it open a new session.');
    }
    const session = this.#owner.find(key);
    // A lossy session that we dialled is one-way: the peer's own dial is another session.
    if (!session || (session.lossy && session.isOurs)) return undefined;
    if (session.peer.mayBe(peer)) return session;
    throw authError(
      `The address ${key} belongs to a session with ${session.peer.name}, which another name may not take over`,
      'If another daemon has rightly taken the address, close the old session.',
    );
  }

  /** Only the nonce of the target is checked, so that a name, a proxy or a forwarded port can lead here. */
  #checkIdent(connection: FramedConnection, { target, supported }: Control<'CLIENT_IDENT'>): void {
    const { features, addresses } = this.#handshaker.local;
    if (target.nonce !== 0 && target.nonce !== addresses[0]?.nonce) {
      const message = `The peer dialled nonce ${target.nonce}, an earlier run on this port`;
      throw new VerblineError('ERR_VERBLINE_STALE_ADDRESS', message, { hint: 'Give the peer the present address.' });
    }
    const lacking = features.required & ~supported;
    if (lacking === 0n) return;
    connection.send({ kind: 'IDENT_MISSING_FEATURES', features: lacking });
    throw missingFeatures('The peer', lacking);
  }
}

/**
 * Gives the answer that rejects a peer's new session. Otherwise it readies the one that is there: a lossy one ends, and a
 * lossless one that the peer has lost begins again.
 */
function decideIdent(known: Known, ident: Control<'CLIENT_IDENT'>, from: Peer): Control | undefined {
  if (!known) return undefined;
  if (known.lossy) {
    const hint = 'Nothing to fix if the peer has restarted or reconnected.';
    const error = new VerblineError('ERR_VERBLINE_PEER_RESET', 'The peer came with a new session', { hint });
    return void known.end('replaced', error);
  }
  const { clientCookie, canResume, peerGlobalSeq: globalSeq } = known.sequence;
  if (known.peer.isUnproven) return WAIT;
  // A peer that restarts on the same address counts from 0 again. Ceph would not understand being told so.
  if (globalSeq > ident.globalSeq && from.greeting) return { kind: 'SESSION_RETRY_GLOBAL', globalSeq };
  if (globalSeq > ident.globalSeq) throw protocolError('an attempt to connect that is older than the last');
  if (ident.cookie !== 0n && ident.cookie === clientCookie) return undefined;
  return canResume ? void known.peerRestarted() : decideRace(known, ident.addresses);
}

/** Gives the answer that rejects the new connection, or undefined if it takes the session over. */
export function decideReconnect(known: Known, request: Control<'SESSION_RECONNECT'>): Control | undefined {
  if (!known) return { kind: 'SESSION_RESET', full: true };
  const { clientCookie, canResume, peerGlobalSeq: globalSeq, connectSeq } = known.sequence;
  if (clientCookie !== request.clientCookie) return { kind: 'SESSION_RESET', full: known.policy.resetCheck };
  if (!canResume) return { kind: 'SESSION_RESET', full: false };
  if (globalSeq > request.globalSeq) return { kind: 'SESSION_RETRY_GLOBAL', globalSeq };
  if (connectSeq < request.connectSeq) return undefined;
  // The loser of a race may arrive after the winner has opened the session, and must not replace it.
  if (connectSeq > request.connectSeq || known.state === 'open') return { kind: 'SESSION_RETRY', connectSeq };
  return decideRace(known, request.addresses);
}

/** If both ends are dialling, the connection from the lower address is kept. */
function decideRace({ peer, canDial, state }: SessionMachine, addresses: EntityAddress[]): Control | undefined {
  const own = peer.identity[0] ?? peer.local.addresses[0];
  const theirs = addresses.find(({ kind }) => kind !== 'v1') as EntityAddress;
  const isDialling = canDial && (state === 'connecting' || state === 'reconnecting');
  return isDialling && own !== undefined && compareAddresses(own, theirs) < 0 ? WAIT : undefined;
}

function begin({ peer, sequence, lossy }: SessionMachine, ident: Control<'CLIENT_IDENT'>): Control {
  const { local } = peer;
  peer.identified(ident);
  sequence.rewind();
  sequence.clientCookie = ident.cookie;
  sequence.serverCookie = lossy ? 0n : randomCookie();
  const own = { addresses: forWire(local.addresses), gid: gidOf(local.name), globalSeq: ++local.globalSeq };
  return { kind: 'SERVER_IDENT', ...own, ...local.features, lossy, cookie: sequence.serverCookie };
}

function resume({ sequence, outbox }: SessionMachine, request: Control<'SESSION_RECONNECT'>): Control {
  sequence.connectSeq = request.connectSeq;
  sequence.confirmed = true;
  outbox.acknowledge(request.received);
  return { kind: 'SESSION_RECONNECT_OK', received: sequence.received };
}
