import { type Connection, formatAddress, VerblineError } from '@verbline/core';
import { errorCode } from '@verbline/core/internal';
import { addressKey, forWire, fromWire } from '../address.js';
import type { Refusal } from '../api.js';
import { asError, authError, missingFeatures, protocolError } from '../errors.js';
import type { Settings } from '../options.js';
import type { SessionMachine } from '../session/machine.js';
import type { LocalEntity } from '../session/peer.js';
import { decideIdent, decideReconnect, type Existing, MAX_ROUNDS, randomCookie } from '../session/rules.js';
import { type Control, unexpectedFrame } from '../wire/control.js';
import { type EntityType, gidOf } from '../wire/entity.js';
import type { EntityAddress } from '../wire/entity-address.js';
import type { FramedConnection } from './framed-connection.js';
import type { Established, Handshaker } from './handshaker.js';
import { SessionIo } from './session-io.js';

const MAX_HANDSHAKES = 4096;
/** A peer that goes away by itself, such as a probe or the loser of a race, has not been refused. */
const DEPARTURES = new Set(['ECONNRESET', 'EPIPE', 'ERR_VERBLINE_INJECTED']);

/** A connection that has been authenticated, and has yet to be given a session. */
interface PendingAccept extends Established {
  addresses: EntityAddress[];
}

export interface AcceptorOwner {
  find(key: string): SessionMachine | undefined;
  create(type: EntityType, addresses: EntityAddress[]): SessionMachine;
  refused(refusal: Refusal): void;
}

/** Takes accepted connections through the handshake, and gives each the session that msgr2's rules say. */
export class SessionAcceptor {
  readonly #local: LocalEntity;
  readonly #handshaker: Handshaker;
  readonly #settings: Settings;
  readonly #owner: AcceptorOwner;
  /** Oldest first. */
  readonly #handshakes = new Set<AbortController>();

  constructor(local: LocalEntity, handshaker: Handshaker, settings: Settings, owner: AcceptorOwner) {
    this.#local = local;
    this.#handshaker = handshaker;
    this.#settings = settings;
    this.#owner = owner;
  }

  async accept(connection: Connection): Promise<void> {
    const address = formatAddress({ host: connection.remoteAddress ?? '', port: connection.remotePort ?? 0 });
    // The oldest goes, so that silent connections cannot keep honest ones out.
    if (this.#handshakes.size >= MAX_HANDSHAKES) this.#handshakes.values().next().value?.abort();
    const attempt = new AbortController();
    this.#handshakes.add(attempt);
    attempt.signal.addEventListener('abort', () => this.#handshakes.delete(attempt));
    try {
      await this.#negotiate(await this.#handshaker.establish(connection, undefined, attempt.signal), attempt.signal);
    } catch (error) {
      const isRefusal = !attempt.signal.aborted && !DEPARTURES.has(errorCode(error) ?? '');
      if (isRefusal) this.#owner.refused({ error: asError(error), address });
    } finally {
      this.#handshakes.delete(attempt);
    }
  }

  abandonAll(): void {
    for (const attempt of this.#handshakes) attempt.abort();
  }

  /** Resolves once a session has the connection. */
  #negotiate({ connection, peer }: Established, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const abort = (): void => connection.fail(signal.reason);
      if (signal.aborted) abort();
      signal.addEventListener('abort', abort);
      let rounds = 0;
      const handleControl = (frame: Control): void => {
        if (frame.kind !== 'CLIENT_IDENT' && frame.kind !== 'SESSION_RECONNECT') throw unexpectedFrame(frame);
        if (++rounds > MAX_ROUNDS) throw unexpectedFrame(frame);
        const pending = { connection, peer, addresses: fromWire(frame.addresses, connection.type) };
        const session = frame.kind === 'CLIENT_IDENT' ? this.#identify(pending, frame) : this.#resume(pending, frame);
        if (!session) return;
        signal.removeEventListener('abort', abort);
        resolve();
        new SessionIo(connection, session, this.#settings, 'accepted');
      };
      connection.own({ handleControl, handleFailure: reject });
    });
  }

  /** The session that the connection would take over, if it has the right to. */
  #find({ addresses, peer }: PendingAccept): SessionMachine | undefined {
    if (addresses.length === 0) throw protocolError('an ident with no address');
    const key = addressKey(addresses);
    const announced = peer.greeting?.addresses ?? [];
    // `tls.authorize` has checked the address in the greeting, so no other may be claimed.
    if (this.#local.usesTls && addresses.some(({ port }) => port > 0) && addressKey(announced) !== key) {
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

  #asExisting(session: SessionMachine, { addresses }: PendingAccept): Existing {
    const { sequence, policy, isDialling } = session;
    const winsRace = session.peer.winsRaceAgainst(addresses[0] as EntityAddress);
    return { sequence, policy, isDialling, isOpen: session.state === 'open', winsRace };
  }

  #identify(pending: PendingAccept, ident: Control<'CLIENT_IDENT'>): SessionMachine | undefined {
    const { connection, peer } = pending;
    const local = this.#local;
    this.#checkIdent(connection, ident);
    let session = this.#find(pending);
    if (session?.lossy) {
      const hint = 'Nothing to fix if the peer has restarted or reconnected.';
      const error = new VerblineError('ERR_VERBLINE_PEER_RESET', 'The peer came with a new session', { hint });
      session.end('replaced', error);
      session = undefined;
    }
    if (session && !this.#mayReplace(session, pending, ident)) return undefined;
    session ??= this.#owner.create(peer.type, pending.addresses);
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
    const { features, addresses } = this.#local;
    if (target.nonce !== 0 && target.nonce !== addresses[0]?.nonce) {
      const message = `The peer dialled nonce ${target.nonce}, an earlier run on this port`;
      throw new VerblineError('ERR_VERBLINE_STALE_ADDRESS', message, { hint: 'Give the peer the present address.' });
    }
    const lacking = features.required & ~supported;
    if (lacking === 0n) return;
    connection.send({ kind: 'IDENT_MISSING_FEATURES', features: lacking });
    throw missingFeatures('The peer', lacking);
  }

  #mayReplace(session: SessionMachine, pending: PendingAccept, ident: Control<'CLIENT_IDENT'>): boolean {
    const decision = session.peer.isUnproven ? 'wait' : decideIdent(this.#asExisting(session, pending), ident);
    if (decision === 'restart') session.peerRestarted();
    if (decision === 'wait') this.#reject(session, pending, { kind: 'WAIT' });
    if (decision === 'stale') {
      // A peer that restarts on the same address counts from 0 again. Ceph would not understand being told so.
      if (!pending.peer.greeting) throw protocolError('an attempt to connect that is older than the last');
      pending.connection.send({ kind: 'SESSION_RETRY_GLOBAL', globalSeq: session.sequence.peerGlobalSeq });
    }
    return decision === 'replace' || decision === 'restart';
  }

  #reject(session: SessionMachine | undefined, { connection }: PendingAccept, answer: Control): void {
    connection.send(answer);
    if (answer.kind === 'WAIT') session?.dialer.retryNow();
  }

  #resume(pending: PendingAccept, request: Control<'SESSION_RECONNECT'>): SessionMachine | undefined {
    const session = this.#find(pending);
    const refusal = decideReconnect(session && this.#asExisting(session, pending), request);
    if (refusal || !session) {
      this.#reject(session, pending, refusal as Control);
      return undefined;
    }
    const { sequence } = session;
    session.peer.accepted(pending.peer);
    sequence.connectSeq = request.connectSeq;
    sequence.peerGlobalSeq = request.globalSeq;
    sequence.confirmed = true;
    session.queue.acknowledge(request.received);
    pending.connection.send({ kind: 'SESSION_RECONNECT_OK', received: sequence.received });
    return session;
  }
}
