import type { TransportAddress } from '@verbline/core';
import { errorCode, OtherHostError } from '@verbline/core/internal';
import { forWire } from '../address.js';
import type { Context } from '../context.js';
import { asError, missingFeatures } from '../errors.js';
import type { Carrier, Dialling, SessionMachine } from '../session/machine.js';
import { backoff, randomCookie } from '../session/rules.js';
import type { SessionTable } from '../session/table.js';
import { type Exchange, expectFrame } from '../wire/control.js';
import { gidOf } from '../wire/entity.js';
import type { Peer } from '../wire/handshake.js';
import type { FramedConnection } from './framed-connection.js';
import type { Handshaker } from './handshaker.js';
import { type IoLimits, SessionIo } from './session-io.js';

/** Failures of the path and not of one connection, so that the next dial starts with another address. */
const PATH_FAILURES = /^(ETIMEDOUT|EHOSTUNREACH|ENETUNREACH|ENETDOWN|ENODEV|ERR_VERBLINE_CORRUPT)$/;
const FAILBACK_PROBES = 4;

/** Times are in milliseconds. */
export interface DialerOptions {
  handshaker: Handshaker;
  table: SessionTable;
  /** The messenger's, since a connection outlives the caller who needed it first. */
  context: Context;
  initialBackoff: number;
  maxBackoff: number;
  failbackDelay: number;
  limits: IoLimits;
}

/** One way to reach the peer. */
interface Path {
  type: string | undefined;
  target: TransportAddress;
}

interface Found {
  connection: FramedConnection;
  peer: Peer;
  /** The index of its path. */
  rank: number;
}

/** A session's dialling: back-off, the choice of path, the client's side of msgr2's idents, and failback. */
export class Dialer implements Dialling {
  readonly #session: SessionMachine;
  readonly #options: DialerOptions;
  /** By our preference among backends, and then in the order of the peer's address. */
  readonly #paths: Path[];
  #failures = 0;
  /** The path at which the next dial starts. */
  #firstRank = 0;
  #timer: NodeJS.Timeout | undefined;
  #attempt: FramedConnection | undefined;
  /** In a failback it stays open until the peer has the new connection, so that the peer sees no fault. */
  #replaced: Carrier | undefined;

  constructor(session: SessionMachine, options: DialerOptions) {
    this.#session = session;
    this.#options = options;
    const targets = session.peer.addresses.map(({ backend, host, port }) => ({ type: backend as string, host, port }));
    const paths = options.handshaker.types.flatMap((ours) =>
      targets.filter(({ type = ours }) => type === ours).map((target) => ({ type: ours, target })),
    );
    // With no backend in common, the transport explains why.
    this.#paths = paths.length > 0 ? paths : targets.map((target) => ({ type: undefined, target }));
  }

  /** A connection that did no work counts as a failed dial, so that nothing spins. */
  noteFault({ rank, wasUseful }: Carrier, error: Error): void {
    this.#failures = wasUseful ? 0 : this.#failures + 1;
    this.#firstRank = PATH_FAILURES.test(errorCode(error) ?? '') ? rank + 1 : 0;
  }

  start(delay = backoff(this.#failures, this.#options.initialBackoff, this.#options.maxBackoff)): void {
    this.stop();
    const dial = (): void => void this.#options.context(() => this.#dial());
    if (delay === 0) dial();
    else this.#timer = setTimeout(dial, delay);
  }

  retryNow(): void {
    if (!this.#attempt) this.start(0);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#attempt?.destroy();
    this.#replaced?.destroy();
    this.#attempt = this.#replaced = undefined;
  }

  async #dial(): Promise<void> {
    const first = this.#firstRank < this.#paths.length ? this.#firstRank : 0;
    this.#firstRank = 0;
    const found = await this.#find(first, this.#paths.length);
    if (found instanceof Error) this.#failed(found);
    else if (found && found.connection === this.#attempt) await this.#negotiate(found);
  }

  /** Tries those paths in turn, and gives nothing if it was stopped. */
  async #find(from: number, to: number): Promise<Found | Error | undefined> {
    const { handshaker } = this.#options;
    let failure: Error | undefined;
    for (let start = from; start < to; ) {
      // The transport falls back from one backend to the next, and reports it, but takes one address of each.
      const paths = this.#paths.slice(start, to);
      const repeat = paths.findIndex(({ type }, index) => type && type === paths[index - 1]?.type);
      if (repeat > 0) paths.length = repeat;
      const types = paths.flatMap(({ type }) => type ?? []);
      const targets = paths.map(({ target }) => target);
      const connection = handshaker.newConnection();
      this.#attempt = connection;
      const peer = await handshaker
        .dial(connection, this.#session.peer, targets, types.join() || undefined)
        .catch(asError);
      if (this.#attempt !== connection) return undefined;
      const index = types.indexOf(connection.type);
      if (!(peer instanceof Error)) return { connection, peer, rank: index < 0 ? to : start + index };
      if (!(failure && peer instanceof OtherHostError)) failure = peer;
      start += index + 1 || paths.length;
    }
    return failure;
  }

  /** Probes the paths that we prefer to `rank`, and moves the session once one has answered for long enough. */
  #probeForFailback(rank: number, answered = 0, answeredRank = -1): void {
    const { failbackDelay } = this.#options;
    if (rank === 0 || failbackDelay === 0) return;
    const probe = async (): Promise<void> => {
      const found = await this.#find(0, Math.min(rank, this.#paths.length));
      if (!found || (!(found instanceof Error) && found.connection !== this.#attempt)) return;
      const isBetter = !(found instanceof Error) && found.rank < rank && this.#session.peer.mayBe(found.peer);
      const streak = isBetter ? (found.rank === answeredRank ? answered : 0) + 1 : 0;
      if (isBetter && streak > FAILBACK_PROBES) {
        this.#replaced = this.#session.beginFailback();
        return this.#negotiate(found);
      }
      this.stop();
      if (!(found instanceof OtherHostError)) this.#probeForFailback(rank, streak, isBetter ? found.rank : -1);
    };
    this.#timer = setTimeout(() => void probe(), failbackDelay / FAILBACK_PROBES).unref();
  }

  #failed(error: Error | undefined): void {
    this.#failures++;
    this.start();
    if (error) this.#session.dialFailed(error);
  }

  async #negotiate(found: Found): Promise<void> {
    const { connection } = found;
    const failure = await connection.run(this.#identify(found)).catch(asError);
    // With no failure, the peer has said to wait, since its own connection is on its way.
    if (this.#attempt === connection) this.#failed(failure ?? undefined);
  }

  *#identify({ connection, peer: found, rank }: Found): Exchange<undefined> {
    const session = this.#session;
    const { sequence, peer } = session;
    const { local } = peer;
    peer.dialled(found, connection.type, (key) => this.#options.table.claim(key, session));
    for (;;) {
      this.#sendIdent(connection);
      const anyTime = ['WAIT', 'IDENT_MISSING_FEATURES', 'SESSION_RETRY_GLOBAL'] as const;
      const frame = yield* sequence.canResume
        ? expectFrame(...anyTime, 'SESSION_RECONNECT_OK', 'SESSION_RETRY', 'SESSION_RESET')
        : expectFrame(...anyTime, 'SERVER_IDENT');
      if (frame.kind === 'WAIT') return;
      if (frame.kind === 'IDENT_MISSING_FEATURES') throw missingFeatures('This end', frame.features);
      if (frame.kind === 'SERVER_IDENT') {
        const lacking = local.features.required & ~frame.supported;
        if (lacking !== 0n) throw missingFeatures('The peer', lacking);
        peer.identified(frame);
        sequence.serverCookie = frame.lossy ? 0n : frame.cookie;
        sequence.peerGlobalSeq = frame.globalSeq;
        session.lossy = frame.lossy;
        break;
      }
      if (frame.kind === 'SESSION_RECONNECT_OK') {
        session.outbox.acknowledge(frame.received);
        break;
      }
      if (frame.kind === 'SESSION_RETRY_GLOBAL') local.globalSeq = Math.max(local.globalSeq, frame.globalSeq);
      else if (frame.kind === 'SESSION_RETRY') sequence.connectSeq = frame.connectSeq;
      else if (frame.full || sequence.confirmed) session.peerRestarted();
      // The peer never saw the session open, so it has lost nothing, and the same cookie and seqs still serve.
      else sequence.rewind();
    }
    this.#attempt = undefined;
    sequence.confirmed = true;
    const carrier = new SessionIo(connection, session, this.#options.limits, 'dialled', rank);
    if (session.carrier === carrier && !session.lossy) this.#probeForFailback(rank);
  }

  #sendIdent(connection: FramedConnection): void {
    const { sequence, peer, policy } = this.#session;
    const { features, name } = peer.local;
    const own = { addresses: forWire(peer.identity), globalSeq: ++peer.local.globalSeq };
    if (sequence.canResume) {
      sequence.connectSeq++;
      connection.send({ ...sequence, ...own, kind: 'SESSION_RECONNECT' });
      return;
    }
    if (!policy.lossy) sequence.clientCookie ||= randomCookie();
    const target = connection.remoteAddress(peer.addresses[0]?.nonce);
    const ident = { gid: gidOf(name), ...features, lossy: policy.lossy, cookie: sequence.clientCookie };
    connection.send({ kind: 'CLIENT_IDENT', target, ...own, ...ident });
  }
}
