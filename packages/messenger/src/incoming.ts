import { type Connection, formatAddress, VerblineError } from '@verbline/core';
import { errorCode } from '@verbline/core/internal';
import { addressKey, forWire, fromWire } from './address.js';
import type { Refusal } from './api.js';
import { publishRefusal } from './diagnostics.js';
import { asError, authError, missingFeatures, protocolError } from './errors.js';
import { establish } from './establish.js';
import type { Host } from './host.js';
import type { Link } from './link.js';
import { SessionCore } from './session/core.js';
import { drawCookie, type Existing, judgeIdent, judgeReconnect, MAX_ROUNDS } from './session/rules.js';
import { type Control, unexpectedFrame } from './wire/control.js';
import { gidOf } from './wire/entity.js';
import type { EntityAddress } from './wire/entity-address.js';
import type { Peer } from './wire/handshake.js';

const MAX_HANDSHAKES = 4096;
/** A peer that goes away by itself, such as a probe or the loser of a race, has not been refused. */
const DEPARTURES = new Set(['ECONNRESET', 'EPIPE', 'ERR_VERBLINE_INJECTED']);

/** A connection that has been authenticated, and has yet to be given a session. */
interface Newcomer {
  link: Link;
  peer: Peer;
  addresses: EntityAddress[];
}

/** Takes accepted connections through the handshake, and gives each the session that msgr2's rules say. */
export class Incoming {
  refused = 0;
  readonly #host: Host;
  /** How to abandon each handshake that is under way, oldest first. */
  readonly #handshakes = new Map<Connection, () => void>();

  constructor(host: Host) {
    this.#host = host;
  }

  async accept(connection: Connection): Promise<void> {
    const address = formatAddress({ host: connection.remoteAddress ?? '', port: connection.remotePort ?? 0 });
    // The oldest goes, so that silent connections cannot keep honest ones out.
    if (this.#handshakes.size >= MAX_HANDSHAKES) this.#abandon(this.#handshakes.keys().next().value as Connection);
    const attempt = new AbortController();
    this.#handshakes.set(connection, () => attempt.abort());
    try {
      const { link, peer } = await establish(this.#host, connection, { side: 'server' }, attempt.signal);
      await this.#negotiate(link, peer, attempt.signal);
    } catch (error) {
      const isRefusal = !attempt.signal.aborted && !DEPARTURES.has(errorCode(error) ?? '');
      if (isRefusal) this.#report({ error: asError(error), address });
    } finally {
      this.#handshakes.delete(connection);
    }
  }

  abandonAll(): void {
    for (const connection of this.#handshakes.keys()) this.#abandon(connection);
  }

  #abandon(connection: Connection): void {
    this.#handshakes.get(connection)?.();
    this.#handshakes.delete(connection);
  }

  #report(refusal: Refusal): void {
    const { messenger, announcer } = this.#host;
    this.refused++;
    announcer.add(() => {
      publishRefusal({ messenger, ...refusal });
      messenger.emit('refused', refusal);
    });
  }

  /** Resolves once a session has the link. */
  #negotiate(link: Link, peer: Peer, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const abort = (): void => link.fail(signal.reason);
      if (signal.aborted) abort();
      signal.addEventListener('abort', abort);
      let rounds = 0;
      const handleControl = (frame: Control): void => {
        if (frame.kind !== 'CLIENT_IDENT' && frame.kind !== 'SESSION_RECONNECT') throw unexpectedFrame(frame);
        if (++rounds > MAX_ROUNDS) throw unexpectedFrame(frame);
        const newcomer = { link, peer, addresses: fromWire(frame.addresses, link.connection.type) };
        const session = frame.kind === 'CLIENT_IDENT' ? this.#identify(newcomer, frame) : this.#resume(newcomer, frame);
        if (!session) return;
        signal.removeEventListener('abort', abort);
        resolve();
        session.open(link, 'accepted');
      };
      link.own({ handleControl, handleFailure: reject });
    });
  }

  /** The session that the newcomer would take over, if it has the right to. */
  #find({ addresses, peer }: Newcomer): SessionCore | undefined {
    if (addresses.length === 0) throw protocolError('an ident with no address');
    const key = addressKey(addresses);
    const announced = peer.greeting?.addresses ?? [];
    // `tls.authorize` has judged the address in the greeting, so no other may be claimed.
    if (this.#host.tls && addresses.some(({ port }) => port > 0) && addressKey(announced) !== key) {
      throw authError('The peer claims an address that it did not announce', 'Let it open a new session.');
    }
    const session = this.#host.directory.find(key);
    // A lossy session that we dialled is one-way business: the peer's own dial is another session.
    if (!session || (session.lossy && session.isOurs)) return undefined;
    if (session.peer.mayBe(peer)) return session;
    throw authError(
      `The address ${key} belongs to a session with ${session.peer.name}, which another name may not take over`,
      'If another daemon has rightly taken the address, close the old session.',
    );
  }

  #asExisting(session: SessionCore, { addresses }: Newcomer): Existing {
    const { ledger, policy, isDialling } = session;
    const winsRace = session.peer.winsRaceAgainst(addresses[0] as EntityAddress);
    return { ledger, policy, isDialling, isOpen: session.state === 'open', winsRace };
  }

  #identify(newcomer: Newcomer, ident: Control<'CLIENT_IDENT'>): SessionCore | undefined {
    const { link, peer } = newcomer;
    const host = this.#host;
    this.#checkIdent(link, ident);
    let session = this.#find(newcomer);
    if (session?.lossy) {
      const hint = 'Nothing to mend if the peer has restarted or reconnected.';
      const error = new VerblineError('ERR_VERBLINE_PEER_RESET', 'The peer came with a new session', { hint });
      session.end('replaced', error)?.destroy();
      session = undefined;
    }
    if (session && !this.#mayReplace(session, newcomer, ident)) return undefined;
    session ??= this.#create(newcomer);
    const { ledger, lossy } = session;
    session.peer.accepted(peer);
    session.peer.identified(ident);
    ledger.rewind();
    ledger.clientCookie = ident.cookie;
    ledger.serverCookie = lossy ? 0n : drawCookie();
    ledger.peerGlobalSeq = ident.globalSeq;
    const own = { addresses: forWire(host.addresses), gid: gidOf(host.name), globalSeq: ++host.globalSeq };
    link.send({ kind: 'SERVER_IDENT', ...own, ...host.features, lossy, cookie: ledger.serverCookie });
    return session;
  }

  /** Only the nonce of the target is checked, so that a name, a proxy or a forwarded port can lead here. */
  #checkIdent(link: Link, { target, supported }: Control<'CLIENT_IDENT'>): void {
    const { features, addresses } = this.#host;
    if (target.nonce !== 0 && target.nonce !== addresses[0]?.nonce) {
      const message = `The peer dialled nonce ${target.nonce}, an earlier run on this port`;
      throw new VerblineError('ERR_VERBLINE_STALE_ADDRESS', message, { hint: 'Give the peer the present address.' });
    }
    const lacking = features.required & ~supported;
    if (lacking === 0n) return;
    link.send({ kind: 'IDENT_MISSING_FEATURES', features: lacking });
    throw missingFeatures('The peer', lacking);
  }

  #mayReplace(session: SessionCore, newcomer: Newcomer, ident: Control<'CLIENT_IDENT'>): boolean {
    const verdict = session.peer.isUnproven ? 'wait' : judgeIdent(this.#asExisting(session, newcomer), ident);
    if (verdict === 'restart') session.peerRestarted();
    if (verdict === 'wait') this.#turnAway(session, newcomer, { kind: 'WAIT' });
    if (verdict === 'stale') {
      // A peer that restarts on the same address counts from 0 again. Ceph would not understand being told so.
      if (!newcomer.peer.greeting) throw protocolError('an attempt to connect that is older than the last');
      newcomer.link.send({ kind: 'SESSION_RETRY_GLOBAL', globalSeq: session.ledger.peerGlobalSeq });
    }
    return verdict === 'replace' || verdict === 'restart';
  }

  #turnAway(session: SessionCore | undefined, { link }: Newcomer, answer: Control): void {
    link.send(answer);
    if (answer.kind === 'WAIT') session?.dialer.hurry();
  }

  #create({ peer, addresses }: Newcomer): SessionCore {
    const host = this.#host;
    const session = new SessionCore(host, host.policyFor(peer.type), { addresses });
    if (session.policy.registered) host.directory.claim(addressKey(addresses), session);
    host.announcer.add(() => host.messenger.emit('session', session.face));
    return session;
  }

  #resume(newcomer: Newcomer, request: Control<'SESSION_RECONNECT'>): SessionCore | undefined {
    const session = this.#find(newcomer);
    const refusal = judgeReconnect(session && this.#asExisting(session, newcomer), request);
    if (refusal || !session) {
      this.#turnAway(session, newcomer, refusal as Control);
      return undefined;
    }
    const { ledger } = session;
    session.peer.accepted(newcomer.peer);
    ledger.connectSeq = request.connectSeq;
    ledger.peerGlobalSeq = request.globalSeq;
    ledger.confirmed = true;
    session.outbox.acknowledge(request.received);
    newcomer.link.send({ kind: 'SESSION_RECONNECT_OK', received: ledger.received });
    return session;
  }
}
