import { type Connection, formatAddress, VerblineError } from '@verbline/core';
import { errorCode } from '@verbline/core/util/errors';
import { addressKey, forWire, fromWire } from '../address.js';
import type { Refusal } from '../api.js';
import { asError, authError, missingFeatures, protocolError } from '../errors.js';
import type { SessionMachine } from '../session/machine.js';
import { decideIdent, decideReconnect, randomCookie } from '../session/rules.js';
import { type Control, type Exchange, expectFrame } from '../wire/control.js';
import { type EntityType, gidOf } from '../wire/entity.js';
import type { EntityAddress } from '../wire/entity-address.js';
import type { Peer } from '../wire/handshake.js';
import type { FramedConnection } from './framed-connection.js';
import type { Handshaker } from './handshaker.js';
import { type IoLimits, SessionIo } from './session-io.js';

const MAX_HANDSHAKES = 4096;
/** A peer that goes away by itself, such as a probe or the loser of a race, has not been refused. */
const DEPARTURES = /^(ECONNRESET|EPIPE|ERR_VERBLINE_INJECTED)$/;

/** A connection that has been authenticated, and has yet to be given a session. */
interface Applicant {
  connection: FramedConnection;
  peer: Peer;
  addresses: EntityAddress[];
}

export interface AcceptorOwner {
  find(key: string): SessionMachine | undefined;
  create(type: EntityType, addresses: EntityAddress[]): SessionMachine;
  refused(refusal: Refusal): void;
}

/** Takes accepted connections through the handshake, and gives each the session that msgr2's rules say. */
export class SessionAcceptor {
  readonly #handshaker: Handshaker;
  readonly #limits: IoLimits;
  readonly #owner: AcceptorOwner;
  /** Oldest first. */
  readonly #handshakes = new Set<FramedConnection>();

  constructor(handshaker: Handshaker, limits: IoLimits, owner: AcceptorOwner) {
    this.#handshaker = handshaker;
    this.#limits = limits;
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
    let session: SessionMachine | undefined;
    while (!session) {
      const frame = yield* expectFrame('CLIENT_IDENT', 'SESSION_RECONNECT');
      const applicant = { connection, peer, addresses: fromWire(frame.addresses, connection.type) };
      session = frame.kind === 'CLIENT_IDENT' ? this.#identify(applicant, frame) : this.#resume(applicant, frame);
    }
    this.#handshakes.delete(connection);
    new SessionIo(connection, session, this.#limits, rank);
  }

  /** The session that the connection would take over, if it has the right to. */
  #find({ addresses, peer }: Applicant): SessionMachine | undefined {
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

  #identify(applicant: Applicant, ident: Control<'CLIENT_IDENT'>): SessionMachine | undefined {
    const { connection, peer } = applicant;
    const { local } = this.#handshaker;
    this.#checkIdent(connection, ident);
    let session = this.#find(applicant);
    if (session?.lossy) {
      const hint = 'Nothing to fix if the peer has restarted or reconnected.';
      const error = new VerblineError('ERR_VERBLINE_PEER_RESET', 'The peer came with a new session', { hint });
      session.end('replaced', error);
      session = undefined;
    }
    if (session && !mayReplace(session, applicant, ident)) return undefined;
    session ??= this.#owner.create(peer.type, applicant.addresses);
    const { sequence, lossy } = session;
    session.peer.accepted(peer);
    session.peer.identified(ident);
    sequence.rewind();
    sequence.clientCookie = ident.cookie;
    sequence.serverCookie = lossy ? 0n : randomCookie();
    sequence.peerGlobalSeq = ident.globalSeq;
    const own = { addresses: forWire(local.addresses), gid: gidOf(local.name), globalSeq: ++local.globalSeq };
    connection.send({ kind: 'SERVER_IDENT', ...own, ...local.features, lossy, cookie: sequence.serverCookie });
    return session;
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

  #resume(applicant: Applicant, request: Control<'SESSION_RECONNECT'>): SessionMachine | undefined {
    const session = this.#find(applicant);
    if (!session) return void applicant.connection.send({ kind: 'SESSION_RESET', full: true });
    const refusal = decideReconnect(session, request);
    if (refusal?.kind === 'WAIT') session.dialer.retryNow();
    if (refusal) return void applicant.connection.send(refusal);
    const { sequence } = session;
    session.peer.accepted(applicant.peer);
    sequence.connectSeq = request.connectSeq;
    sequence.peerGlobalSeq = request.globalSeq;
    sequence.confirmed = true;
    session.outbox.acknowledge(request.received);
    applicant.connection.send({ kind: 'SESSION_RECONNECT_OK', received: sequence.received });
    return session;
  }
}

function mayReplace(session: SessionMachine, applicant: Applicant, ident: Control<'CLIENT_IDENT'>): boolean {
  const decision = session.peer.isUnproven ? 'wait' : decideIdent(session, ident);
  if (decision === 'restart') session.peerRestarted();
  if (decision === 'wait') session.dialer.retryNow();
  if (decision === 'wait') applicant.connection.send({ kind: 'WAIT' });
  if (decision === 'stale') {
    // A peer that restarts on the same address counts from 0 again. Ceph would not understand being told so.
    if (!applicant.peer.greeting) throw protocolError('an attempt to connect that is older than the last');
    applicant.connection.send({ kind: 'SESSION_RETRY_GLOBAL', globalSeq: session.sequence.peerGlobalSeq });
  }
  return decision === 'replace' || decision === 'restart';
}
