import type { Socket } from 'node:net';
import type { Connection } from '../api/contract.js';
import type { ConnectRequest } from '../backend/backend.js';
import { asConnection, dialTcp, type TcpOptions } from '../transport/tcp.js';
import { onAbort, startDeadlineInSteps, untilAborted } from '../util/deadline.js';
import { errorCode, ignore, socketError } from '../util/errors.js';
import { setTimeout } from '../util/timers.js';
import { findOnHostAdvert, hasInBandAdvert } from './advert.js';
import { type Answer, awaitCall, PATIENCE_MILLISECONDS } from './call-back.js';
import type { Expectation, FromList, Member, Move, OnHost } from './contract.js';
import { dialExpecting, expectOnHost } from './dial-expecting.js';
import { PeerMemory } from './peer-memory.js';

/** A plain peer is asked again after this long, with no wait, and a late answer counts for as long. */
const ASK_AGAIN_MILLISECONDS = 1000;
/** Asking again after a failure costs a dial its `moveTimeout`. */
const BACK_OFF_MILLISECONDS = { first: 10_000, most: 600_000 };
/** Many pools and clients wait little longer than this for a connection. */
const MOVE_MILLISECONDS = 2000;
const MOST_PATIENCE_MILLISECONDS = 250;

type Request = ConnectRequest & { list: FromList };
type Reason = Parameters<NonNullable<FromList['onFallback']>>;

interface Peer {
  /** Until then it is dialled as TCP alone, for these reasons. */
  plainUntil: number;
  reasons: Reason[];
  backOff: number;
  /** How long a dial waits for a call that may never come. */
  patience: number;
}

/** Dials for a list that has TCP: connects as always, and moves if the accepting process calls back. */
export class MovingDialer {
  readonly #peers = new PeerMemory<Peer>();

  /** Says whether the peer would be dialled as TCP alone. If so, the list hears why. */
  isPlain({ host, port, list }: Pick<Request, 'host' | 'port' | 'list'>): boolean {
    const peer = this.#peers.get(`${host} ${port} ${list.isAnnounced}`);
    if (!peer || peer.plainUntil <= performance.now()) return false;
    for (const [type, error] of peer.reasons) list.onFallback?.(type, error, undefined);
    return true;
  }

  async dial(request: Request, faster: Member[], options: TcpOptions): Promise<Connection> {
    const outcome = this.isPlain(request) ? undefined : await this.tryToMove(request, faster, options);
    return outcome && !('tcp' in outcome) ? outcome : asConnection(outcome?.tcp ?? (await dialTcp(request, options)));
  }

  /** Gives the moved connection, or a socket that stays on TCP and has read nothing, or nothing if TCP is yet to be dialled. */
  async tryToMove(
    request: Request,
    faster: Member[],
    options: TcpOptions,
  ): Promise<Connection | { tcp: Socket } | undefined> {
    const key = `${request.host} ${request.port} ${request.list.isAnnounced}`;
    const peer: Peer = {
      plainUntil: 0,
      backOff: 0,
      patience: PATIENCE_MILLISECONDS,
      ...this.#peers.get(key),
      reasons: [],
    };
    const attempt = new Attempt(request, faster, options, peer);
    const moved = await attempt.run();
    const hasFailed = !moved && peer.reasons.some(([, , isFault]) => isFault);
    const { first, most } = BACK_OFF_MILLISECONDS;
    peer.backOff = hasFailed ? Math.min(most, 2 * peer.backOff || first) : 0;
    peer.plainUntil =
      moved || attempt.isWorthRetrying ? 0 : performance.now() + (peer.backOff || ASK_AGAIN_MILLISECONDS);
    this.#peers.set(key, peer);
    for (const reason of peer.reasons) request.list.onFallback?.(...reason);
    return moved ?? (attempt.socket && { tcp: attempt.socket });
  }
}

/** One dial's try at the faster members. */
class Attempt {
  /** Set if the connection that it made can carry on as TCP. */
  socket: Socket | undefined;
  /** The peer runs verbline, and only this connection could not move. */
  isWorthRetrying = false;
  readonly #limit = new AbortController();
  #patience: Promise<undefined> | undefined;
  #cancelPatience = (): void => {};

  constructor(
    private readonly request: Request,
    private readonly faster: Member[],
    private readonly options: TcpOptions,
    private readonly peer: Peer,
  ) {}

  async run(): Promise<Connection | undefined> {
    const inBand = this.faster.filter(({ driver }) => driver.inBand);
    const member = this.faster.find(({ driver }) => driver.onHost);
    const driver = member?.driver.onHost as OnHost;
    const source = member && driver.sourceFor(this.request);
    if (!source) return inBand.length > 0 ? this.#dial(this.request, inBand) : undefined;

    const request = { ...this.request, localAddress: source };
    const own = await driver.dialOwn(request).catch((error) => this.#note(member.type, error));
    if (own) return own;
    const isOutranked = this.faster
      .slice(0, this.faster.indexOf(member))
      .some((each) => !each.driver.inBand?.refusalAt(source));
    const advert = isOutranked ? undefined : findOnHostAdvert(driver, request.host, request.port);
    if (advert) return this.#dial(request, inBand, { member, isCertain: advert === 'exclusive' });
    if (!isOutranked && this.peer.reasons.length === 0) this.#note(member.type, this.#notOffered(member.type), false);
    return inBand.length > 0 ? this.#dial(request, inBand) : undefined;
  }

  async #dial(request: Request, inBand: Member[], onHost?: { member: Member; isCertain: boolean }) {
    const { socket, waiting } = await dialExpecting(request, this.options, (port) => {
      const local = onHost && expectOnHost(onHost.member.driver.onHost as OnHost, request, port);
      const remote = inBand.length > 0 ? this.#expectInBand(inBand, port) : undefined;
      return { local, remote, close: () => [local, remote].map((each) => each?.close()) };
    });
    this.socket = socket.on('error', ignore);
    const { signal, list } = request;
    const stopFollowing = onAbort(signal, () => this.#limit.abort(signal.reason));
    const moveTimeout = Math.ceil(Math.min(MOVE_MILLISECONDS, list.moveTimeout ?? Infinity));
    const cancelLimit = startDeadlineInSteps(moveTimeout, () => {
      const hint = `Check that the peer's process is running, and that no firewall drops its call to this host's TCP port ${socket.localPort}. ${inBand[0]?.driver.timeoutHint ?? ''}`;
      const detail = `the connection did not move within ${moveTimeout} ms`;
      this.#limit.abort(socketError('ETIMEDOUT', 'connect', request, { detail, hint }));
    });
    try {
      const { local, remote } = waiting ?? {};
      const moved = local && onHost && (await this.#move(onHost.member.type, local, onHost.isCertain));
      local?.close();
      const connection = moved ?? (remote && this.socket && (await this.#moveInBand(inBand, remote, socket)));
      signal.throwIfAborted();
      return connection;
    } catch (error) {
      socket.destroy();
      throw error;
    } finally {
      socket.off('error', ignore);
      if (!this.socket) waiting?.close();
      for (const cancel of [stopFollowing, cancelLimit, this.#cancelPatience]) cancel();
    }
  }

  async #moveInBand(members: Member[], expectation: Expectation, socket: Socket): Promise<Connection | undefined> {
    const { localAddress = '', remoteAddress } = socket;
    const refusals = members.map((member) => member.driver.inBand?.refusalAt(localAddress));
    const first = refusals.indexOf(undefined);
    for (const [index, { type }] of members.entries())
      if (first < 0 || index < first) this.#note(type, refusals[index] as Error, false);
    if (first < 0) return void expectation.close();
    const { host, port } = this.request;
    const isCertain = localAddress === remoteAddress && (await hasInBandAdvert(host, port));
    const startedAt = performance.now();
    const connection = await this.#move(members[first]?.type as string, expectation, isCertain);
    // A call that is too late for this connection shows that the next can move.
    void expectation.called.then(() => {
      expectation.close();
      if (connection || this.peer.backOff > 0) return;
      const patience = Math.min(MOST_PATIENCE_MILLISECONDS, 2 * (performance.now() - startedAt));
      if (this.peer.patience === 0)
        Object.assign(this.peer, { plainUntil: 0, patience: Math.max(PATIENCE_MILLISECONDS, patience) });
    });
    setTimeout(expectation.close, ASK_AGAIN_MILLISECONDS).unref();
    return connection;
  }

  async #move(type: string, { called }: Expectation, isCertain: boolean): Promise<Connection | undefined> {
    const { signal } = this.#limit;
    const socket = this.socket as Socket;
    try {
      const waits = isCertain || this.request.list.isAnnounced;
      const move = await untilAborted(waits ? called : Promise.race([called, this.#shortWait(type)]), signal);
      if (!move) return this.#note(type, this.#notOffered(type), false);
      this.socket = undefined;
      const outcome = await move(socket, signal);
      if (!(outcome instanceof Error)) return outcome;
      this.socket = socket;
      this.isWorthRetrying = errorCode(outcome) === 'ECONNRESET';
      return this.#note(type, outcome, !this.isWorthRetrying && errorCode(outcome) !== 'EACCES');
    } catch (error) {
      if (!this.socket) socket.destroy();
      return this.#note(type, error as Error);
    }
  }

  /** One for all members, so that a plain peer's waits do not add up. */
  #shortWait(type: string): Promise<undefined> {
    const peer = this.peer;
    // An advert is no guess, so it is always worth a short wait.
    const isOnHost = this.faster.find((member) => member.type === type)?.driver.onHost;
    const patience = isOnHost ? Math.max(PATIENCE_MILLISECONDS, peer.patience) : peer.patience;
    this.#patience ??= new Promise((resolve) => {
      const expire = (): void => {
        peer.patience = 0;
        resolve(undefined);
      };
      if (patience === 0) expire();
      else this.#cancelPatience = startDeadlineInSteps(patience, expire);
    });
    return this.#patience;
  }

  #expectInBand(members: Member[], port: number): Expectation {
    const request = this.request;
    const moveBy =
      (answer: Answer): Move =>
      async (socket, signal) => {
        const usable = members.filter((member) => !member.driver.inBand?.refusalAt(socket.localAddress as string));
        const types = usable.map(({ type }) => type);
        const chosen = await untilAborted(answer(types, false), signal);
        const driver = usable.find(({ type }) => type === chosen)?.driver.inBand;
        return driver ? driver.dialOver(socket, { ...request, signal }) : this.#notOffered(types.join(' or '));
      };
    let close = ignore;
    const called = new Promise<Move>((resolve) => {
      close = awaitCall(port, request.host, (answer) => resolve(moveBy(answer)));
    });
    return { called, close };
  }

  #notOffered(type: string): Error {
    const hint = `Give the peer ${type} too, and let it reach this host's TCP ports from 32769 to 60999.`;
    return socketError('ECONNREFUSED', 'connect', this.request, { detail: `the peer did not offer ${type}`, hint });
  }

  #note(type: string, error: Error, isFault = true): undefined {
    this.request.signal.throwIfAborted();
    this.peer.reasons.push([type, error, isFault]);
  }
}
