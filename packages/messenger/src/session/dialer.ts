import type { TransportAddress } from '@verbline/core';
import { errorCode } from '@verbline/core/internal';
import { forWire } from '../address.js';
import { asError, ignore, missingFeatures } from '../errors.js';
import { type Established, establish, remoteAddress } from '../establish.js';
import type { Host } from '../host.js';
import type { Link } from '../link.js';
import { milliseconds } from '../options.js';
import { type Control, unexpectedFrame } from '../wire/control.js';
import { gidOf } from '../wire/entity.js';
import type { SessionCore } from './core.js';
import { backoff, drawCookie, MAX_ROUNDS } from './rules.js';

/** Failures that speak of the path and not of one connection, so that the next dial starts with another backend. */
const PATH_FAILURES = new Set([
  'ETIMEDOUT',
  'EHOSTUNREACH',
  'ENETUNREACH',
  'ENETDOWN',
  'ENODEV',
  'ERR_VERBLINE_CORRUPT',
]);
const FAILBACK_PROBES = 4;

/** A session's dialling: back-off, the choice of backend, the client's side of msgr2's idents, and failback. */
export class Dialer {
  readonly #session: SessionCore;
  readonly #host: Host;
  #failures = 0;
  #suspectType: string | undefined;
  #timer: NodeJS.Timeout | undefined;
  #attempt: AbortController | undefined;
  /** The link that is negotiating, and the one that it is to replace in a failback. */
  #links: Link[] = [];

  constructor(session: SessionCore, host: Host) {
    this.#session = session;
    this.#host = host;
  }

  /** The backends that both ends have, by our preference. */
  get types(): string[] {
    const { addresses } = this.#session.peer;
    const types = this.#host.transport.type.split(',');
    return types.filter((type) => addresses.some(({ backend = type }) => backend === type));
  }

  /** Notes how an open link ended. One that did no work counts as a failed dial, so that nothing spins. */
  noteFault(type: string, error: Error, wasUseful: boolean): void {
    this.#failures = wasUseful ? 0 : this.#failures + 1;
    this.#suspectType = PATH_FAILURES.has(errorCode(error) ?? '') ? type : undefined;
  }

  /** Dials until a session opens or `stop` is called. */
  start(): void {
    this.stop();
    const { ms_initial_backoff: initial, ms_max_backoff: max } = this.#host.settings;
    const delay = backoff(this.#failures, initial * 1000, max * 1000);
    if (delay === 0) void this.#dial();
    else this.#timer = setTimeout(() => void this.#dial(), delay);
  }

  /** The peer has shown that it is there, so the back-off need not run its course. */
  hurry(): void {
    if (this.#attempt) return;
    this.stop();
    void this.#dial();
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#attempt?.abort();
    this.#attempt = undefined;
    for (const link of this.#links.splice(0)) link.destroy();
  }

  /** Probes the backends that we prefer to `type`, and moves the session once one has answered for long enough. */
  watchForBetter(type: string, answered = 0, answeredType?: string): void {
    const better = this.types.slice(0, Math.max(0, this.types.indexOf(type)));
    const delay = milliseconds(this.#host.settings.ms_failback_delay);
    if (better.length === 0 || delay === 0) return;
    const probe = async (): Promise<void> => {
      const { signal } = this.#begin();
      const found = await this.#establish(better, signal).catch(ignore);
      if (signal.aborted) return found?.link.destroy();
      const foundType = found?.link.connection.type;
      const streak =
        found && this.#session.peer.mayBe(found.peer) ? (foundType === answeredType ? answered : 0) + 1 : 0;
      if (found && streak > FAILBACK_PROBES) return this.#negotiate(found, true);
      found?.link.destroy();
      this.#attempt = undefined;
      this.watchForBetter(type, streak, foundType);
    };
    this.#timer = setTimeout(() => void probe(), delay / FAILBACK_PROBES).unref();
  }

  #begin(): AbortController {
    this.#attempt = new AbortController();
    return this.#attempt;
  }

  async #dial(): Promise<void> {
    const { signal } = this.#begin();
    const all = this.types;
    const rest = all.slice(all.indexOf(this.#suspectType ?? '') + 1);
    this.#suspectType = undefined;
    try {
      const found = await this.#establish(rest.length > 0 && rest.length < all.length ? rest : undefined, signal, true);
      if (signal.aborted) found.link.destroy();
      else this.#negotiate(found, false);
    } catch (error) {
      if (!signal.aborted) this.#failed(asError(error));
    }
  }

  async #establish(types: string[] | undefined, signal: AbortSignal, blames = false): Promise<Established> {
    const { addresses, type: peerType } = this.#session.peer;
    const targets = addresses.map(({ backend, host, port }) => ({ type: backend, host, port }) as TransportAddress);
    const timeout = milliseconds(this.#host.settings.ms_connection_ready_timeout);
    const connection = await this.#host.transport.connect(targets, { type: types?.join(','), signal, timeout });
    const role = { side: 'client', peerType, nonce: addresses[0]?.nonce ?? 0 } as const;
    return establish(this.#host, connection, role, signal).catch((error) => {
      if (blames && !signal.aborted) this.#suspectType = connection.type;
      throw error;
    });
  }

  #failed(error: Error): void {
    this.#failures++;
    this.start();
    this.#session.dialFailed(error);
  }

  /** In a failback the old link stays open until the peer has the new one, so that the peer sees no fault. */
  #negotiate({ link, peer }: Established, isFailback: boolean): void {
    const session = this.#session;
    this.#links = [link];
    if (isFailback) this.#links.push(session.leaveForBetter());
    let rounds = 0;
    try {
      session.peer.dialled(peer, link);
    } catch (error) {
      this.#failed(asError(error));
      return;
    }
    this.#introduce(link);
    link.own({
      handleControl: (frame) => {
        if (++rounds > MAX_ROUNDS) throw unexpectedFrame(frame);
        this.#handleAnswer(link, frame);
      },
      handleFailure: (error) => this.#failed(error),
    });
  }

  #introduce(link: Link): void {
    const { ledger, peer, policy } = this.#session;
    const { features, name } = this.#host;
    const addresses = forWire(peer.identity);
    const globalSeq = ++this.#host.globalSeq;
    if (ledger.canResume) {
      const { clientCookie, serverCookie, received } = ledger;
      const connectSeq = ++ledger.connectSeq;
      link.send({ kind: 'SESSION_RECONNECT', addresses, clientCookie, serverCookie, globalSeq, connectSeq, received });
      return;
    }
    if (!policy.lossy) ledger.clientCookie ||= drawCookie();
    const target = remoteAddress(link, peer.addresses[0]?.nonce ?? 0);
    const ident = { gid: gidOf(name), globalSeq, ...features, lossy: policy.lossy, cookie: ledger.clientCookie };
    link.send({ kind: 'CLIENT_IDENT', addresses, target, ...ident });
  }

  #handleAnswer(link: Link, frame: Control): void {
    const session = this.#session;
    const { ledger } = session;
    if (frame.kind === 'WAIT') {
      // Not a fault: the peer's own connection is on its way.
      this.#failures++;
      this.start();
    } else if (frame.kind === 'IDENT_MISSING_FEATURES') {
      throw missingFeatures('This end', frame.features);
    } else if (frame.kind === 'SESSION_RETRY_GLOBAL') {
      this.#host.globalSeq = Math.max(this.#host.globalSeq, frame.globalSeq);
      this.#introduce(link);
    } else if (!ledger.canResume) {
      if (frame.kind !== 'SERVER_IDENT') throw unexpectedFrame(frame);
      const lacking = this.#host.features.required & ~frame.supported;
      if (lacking !== 0n) throw missingFeatures('The peer', lacking);
      session.peer.identified(frame);
      ledger.serverCookie = frame.lossy ? 0n : frame.cookie;
      ledger.peerGlobalSeq = frame.globalSeq;
      session.lossy = frame.lossy;
      this.#open(link);
    } else if (frame.kind === 'SESSION_RECONNECT_OK') {
      session.outbox.acknowledge(frame.received);
      this.#open(link);
    } else if (frame.kind === 'SESSION_RETRY') {
      ledger.connectSeq = frame.connectSeq;
      this.#introduce(link);
    } else if (frame.kind === 'SESSION_RESET') {
      // If the peer never saw the session open, it has lost nothing, and the same cookie and seqs still serve.
      if (frame.full || ledger.confirmed) session.peerRestarted();
      else ledger.rewind();
      this.#introduce(link);
    } else {
      throw unexpectedFrame(frame);
    }
  }

  #open(link: Link): void {
    this.#links = this.#links.filter((other) => other !== link);
    this.#session.ledger.confirmed = true;
    this.#session.open(link, 'dialled');
  }
}
