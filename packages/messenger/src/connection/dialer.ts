import type { TransportAddress } from '@verbline/core/api/contract';
import { errorCode, OtherHostError } from '@verbline/core/util/errors';
import { forWire } from '../address.js';
import { asError, missingFeatures } from '../errors.js';
import type { Carrier, Dialling, SessionMachine } from '../session/machine.js';
import { randomCookie } from '../session/sequence.js';
import { type Exchange, expectFrame } from '../wire/control.js';
import { gidOf } from '../wire/entity.js';
import type { Peer } from '../wire/handshake.js';
import { FramedConnection } from './framed-connection.js';
import type { Handshaker } from './handshaker.js';
import { SessionIo } from './session-io.js';

/** Failures of the path and not of one connection, so that the next dial starts with another address. */
const PATH_FAILURES = /^(ETIMEDOUT|EHOSTUNREACH|ENETUNREACH|ENETDOWN|ENODEV|ERR_VERBLINE_CORRUPT)$/;
const FAILBACK_PROBES = 4;

interface Found {
  connection: FramedConnection;
  peer: Peer;
  /** The index of its path. */
  rank: number;
}

/** Milliseconds before the next dial: doubling, less up to half at random, so that many sessions do not dial as one. */
export function backoff(failures: number, initial: number, max: number, random = Math.random()): number {
  return failures === 0 ? 0 : Math.min(max, initial * 2 ** (failures - 1)) * (1 - random / 2);
}

/** A session's dialling: back-off, the choice of path, the client's side of msgr2's idents, and failback. */
export class Dialer implements Dialling {
  readonly #session: SessionMachine;
  readonly #handshaker: Handshaker;
  /** The ways to the peer, by our preference among backends, and then in the order of its address. */
  readonly #paths: { type: string | undefined; target: TransportAddress }[];
  #failures = 0;
  /** The path at which the next dial starts. */
  #firstRank = 0;
  /** Rises with each `stop`, so that work which was begun before it knows that it is no longer wanted. */
  #epoch = 0;
  #timer: NodeJS.Timeout | undefined;
  #attempt: FramedConnection | undefined;
  /** In a failback it stays open until the peer has the new connection, so that the peer sees no fault. */
  #replaced: Carrier | undefined;

  constructor(session: SessionMachine, handshaker: Handshaker) {
    this.#handshaker = handshaker;
    this.#session = session;
    const targets = session.peer.addresses.map(({ backend, host, port }) => ({ type: backend as string, host, port }));
    const paths = handshaker.local.types.flatMap((ours) =>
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

  start(delay = backoff(this.#failures, ...this.#handshaker.options.backoff)): void {
    this.stop();
    const dial = (): void => {
      const first = this.#firstRank < this.#paths.length ? this.#firstRank : 0;
      this.#firstRank = 0;
      void this.#handshaker.context(() => this.#negotiate(this.#find(first, this.#paths.length)));
    };
    if (delay === 0) dial();
    else this.#timer = setTimeout(dial, delay);
  }

  retryNow(): void {
    if (!this.#attempt) this.start(0);
  }

  stop(): void {
    this.#epoch++;
    clearTimeout(this.#timer);
    this.#attempt?.destroy();
    this.#replaced?.connection.destroy();
    this.#attempt = this.#replaced = undefined;
  }

  /** Tries those paths in turn. */
  async #find(from: number, to: number): Promise<Found> {
    const epoch = this.#epoch;
    let failure: Error | undefined;
    for (let start = from; start < to && epoch === this.#epoch; ) {
      // The transport falls back from one backend to the next, and reports it, but takes one address of each.
      const paths = this.#paths.slice(start, to);
      const repeat = paths.findIndex(({ type }, index) => type && type === paths[index - 1]?.type);
      if (repeat > 0) paths.length = repeat;
      const types = paths.flatMap(({ type }) => type ?? []);
      const targets = paths.map(({ target }) => target);
      const connection = new FramedConnection(this.#handshaker.options);
      this.#attempt = connection;
      const dialled = this.#handshaker.dial(connection, this.#session.peer, targets, types.join() || undefined);
      const peer = await dialled.catch(asError);
      const index = types.indexOf(connection.type);
      if (!(peer instanceof Error)) return { connection, peer, rank: index < 0 ? to : start + index };
      if (!(failure && peer instanceof OtherHostError)) failure = peer;
      start += index + 1 || paths.length;
    }
    throw failure;
  }

  /** Probes the paths that we prefer to `rank`, and moves the session once one has answered for long enough. */
  #probeForFailback(rank: number, answered = 0, answeredRank = -1): void {
    const { failbackDelay } = this.#handshaker.options;
    if (rank === 0 || failbackDelay === 0) return;
    const probe = async (): Promise<void> => {
      const epoch = this.#epoch;
      const found = await this.#find(0, Math.min(rank, this.#paths.length)).catch(asError);
      if (epoch !== this.#epoch) return;
      const isBetter = !(found instanceof Error) && found.rank < rank && this.#session.peer.mayBe(found.peer);
      const streak = isBetter ? (found.rank === answeredRank ? answered : 0) + 1 : 0;
      if (isBetter && streak > FAILBACK_PROBES) {
        this.#replaced = this.#session.beginFailback();
        return this.#negotiate(Promise.resolve(found));
      }
      this.stop();
      if (!(found instanceof OtherHostError)) this.#probeForFailback(rank, streak, isBetter ? found.rank : -1);
    };
    this.#timer = setTimeout(() => void probe(), failbackDelay / FAILBACK_PROBES).unref();
  }

  /** A session that opens stops its dialer. With neither that nor an error, the peer's own connection is on its way. */
  async #negotiate(finding: Promise<Found>): Promise<void> {
    const epoch = this.#epoch;
    const error = await finding.then((found) => found.connection.run(this.#identify(found))).catch(asError);
    if (epoch !== this.#epoch) return;
    this.#failures++;
    this.start();
    if (error) this.#session.dialFailed(error);
  }

  *#identify({ connection, peer: found, rank }: Found): Exchange<undefined> {
    const session = this.#session;
    const { sequence, peer } = session;
    const { local } = peer;
    peer.dialled(found, connection.type);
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
    const carrier = new SessionIo(connection, session, this.#handshaker.options, rank);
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
