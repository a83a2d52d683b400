import { once } from 'node:events';
import type { AddressInfo, Socket } from 'node:net';
import type { Connection } from '../api/contract.js';
import type { Acceptor, BackendContext, ListenRequest } from '../backend/backend.js';
import { PendingAccepts } from '../transport/pending-accepts.js';
import { asConnection, listenTcp } from '../transport/tcp.js';
import { endsOf } from '../util/address.js';
import { advertise } from './advert.js';
import { agree, call, mayExpectCall, PATIENCE_MILLISECONDS } from './call-back.js';
import type { AcceptRequest, Ends, FromList, InBand, Member, OnHost, SocketAcceptor } from './contract.js';
import { PeerMemory } from './peer-memory.js';

/** How long a host that was silent is left alone. Then a call that nothing waits for finds out whether it still is. */
const SILENT_MILLISECONDS = 1000;

/** A TCP connection that was accepted, and has not been read. */
export interface Accepted extends Ends {
  /** Gives it up to the move. */
  take(): Socket;
  /** Hears the outcome: the moved connection, `tcp` if it stays as it is, or nothing if it failed. */
  settle(outcome: Connection | 'tcp' | undefined): void;
}

/** Moves a listener's TCP connections to its other members. Without a member for TCP, those that cannot move are reset. */
export class MovingAcceptor {
  /** The members that can serve the address. */
  readonly types: string[] = [];
  readonly #request: AcceptRequest;
  readonly #hasTcp: boolean;
  readonly #onHost: OnHost | undefined;
  readonly #inBand = new Map<string, { driver: InBand; acceptor: SocketAcceptor }>();
  readonly #accepts: PendingAccepts;
  readonly #silentUntil = new PeerMemory<number>();
  readonly #withdrawals: (() => void)[] = [];

  /** Throws if no member can serve `host`. */
  constructor(members: Member[], host: string, request: AcceptRequest & { list?: FromList }, context: BackendContext) {
    this.#request = request;
    this.#hasTcp = members.some(({ driver }) => driver.tcpOptions);
    this.#onHost = members.find(({ driver }) => driver.onHost)?.driver.onHost;
    this.#accepts = new PendingAccepts(context);
    const failures: [string, Error][] = [];
    for (const { type, driver } of members) {
      // Such as RDMA on Ceph's wire, which can only dial.
      if (!driver.inBand && !driver.onHost && !driver.tcpOptions) continue;
      const onError = (error: Error): void => {
        this.types.splice(this.types.indexOf(type), 1);
        if (this.types.length === 0) request.onError(error);
        else request.list?.onFallback?.(type, error, true);
      };
      const acceptor = driver.inBand?.acceptOver({ ...request, onError });
      try {
        acceptor?.bind(host);
        this.types.push(type);
        if (acceptor) this.#inBand.set(type, { driver: driver.inBand as InBand, acceptor });
      } catch (error) {
        void acceptor?.close();
        failures.push([type, error as Error]);
      }
    }
    const last = this.types.length === 0 ? failures.pop() : undefined;
    for (const failure of failures) request.list?.onFallback?.(...failure, false);
    if (last) throw last[1];
  }

  /** `isExclusive` says that every connection to the address comes to `accept`. */
  advertise(address: AddressInfo, isExclusive: boolean): void {
    if (this.#onHost) this.#withdrawals.push(advertise('onHost', address, isExclusive));
    if (this.#inBand.size > 0 && this.#hasTcp) this.#withdrawals.push(advertise('inBand', address, isExclusive));
  }

  /** False if the connection stays as it is, with no wait. */
  accept(accepted: Accepted): boolean {
    const isConnected = accepted.remote.address !== '';
    const offer = isConnected ? this.#onHost?.offer(accepted, this.#request.allowHalfOpen) : undefined;
    if (this.#hasTcp && !offer && !(isConnected && this.#mayCall(accepted))) return false;
    this.#accepts.run(accepted.remote, async (signal) => {
      const moved = await offer?.(signal);
      if (moved) accepted.take().destroy();
      const outcome = moved ?? (await this.#moveInBand(accepted, signal));
      // Outside the promise, so that a handler that throws is an uncaught exception, as with a socket.
      queueMicrotask(() => accepted.settle(outcome));
    });
    return true;
  }

  /** Finishes the moves that are under way. */
  async close(): Promise<void> {
    for (const withdraw of this.#withdrawals) withdraw();
    await this.#accepts.close();
    await Promise.all([...this.#inBand.values()].map(({ acceptor }) => acceptor.close()));
  }

  #mayCall(ends: Ends): boolean {
    const { address, port } = ends.remote;
    if (this.#inBand.size === 0 || !mayExpectCall(port)) return false;
    const until = this.#silentUntil.get(address);
    if (until === undefined || until > performance.now()) return until === undefined;
    this.#silentUntil.set(address, performance.now() + SILENT_MILLISECONDS);
    void call(ends, SILENT_MILLISECONDS / 4).then((caller) => {
      if (caller !== 'silent') this.#silentUntil.delete(address);
      if (caller !== 'silent') caller?.destroy();
    });
    return false;
  }

  async #moveInBand(accepted: Accepted, signal: AbortSignal): Promise<Connection | 'tcp' | undefined> {
    if (this.#hasTcp && !(this.#mayCall(accepted) && (await this.#agree(accepted, signal)))) return 'tcp';
    const socket = accepted.take().on('error', () => {});
    const [first, ...others] = this.#inBand;
    if (!first) return void socket.resetAndDestroy();
    const hello = others.length > 0 ? await firstBytes(socket, signal) : undefined;
    const [, { acceptor }] = others.find(([type]) => hello?.includes(type)) ?? first;
    return acceptor.accept(socket, signal, hello);
  }

  async #agree(ends: Ends, signal: AbortSignal): Promise<boolean> {
    const caller = await call(ends, PATIENCE_MILLISECONDS);
    if (caller === undefined) return false;
    const serving = [...this.#inBand].filter(([, { driver }]) => !driver.refusalAt(ends.local.address));
    const types = serving.map(([type]) => type);
    const outcome = caller === 'silent' ? caller : await agree(caller, types, signal);
    if (outcome === 'silent') this.#silentUntil.set(ends.remote.address, performance.now() + SILENT_MILLISECONDS);
    return outcome === true;
  }
}

/** Gives nothing if the socket ends first, which its next reader then finds. */
async function firstBytes(socket: Socket, signal: AbortSignal): Promise<Buffer | undefined> {
  await once(socket, 'readable', { signal }).catch(() => {});
  return socket.read() ?? undefined;
}

/** Listens with Node's own TCP server, for all these members. */
export async function listenAndMove(
  members: Member[],
  request: ListenRequest & { list?: FromList },
  context: BackendContext,
  listen = listenTcp,
): Promise<Acceptor & { types: string[] }> {
  const tcpOptions = members.find(({ driver }) => driver.tcpOptions)?.driver.tcpOptions;
  const options = { noDelay: true, backlog: 1024, ...tcpOptions, pauseOnConnect: true };
  let moving: MovingAcceptor | undefined;
  const tcp = await listen(request, options, (socket) => {
    const settle: Accepted['settle'] = (outcome) =>
      outcome && request.onConnection(outcome === 'tcp' ? asConnection(socket) : outcome);
    const take = (): Socket => Object.assign(socket, { allowHalfOpen: true });
    if (!moving?.accept({ ...endsOf(socket), take, settle })) settle('tcp');
  });
  try {
    moving = new MovingAcceptor(members, request.host, request, context);
  } catch (error) {
    await tcp.close();
    throw error;
  }
  moving.advertise(tcp.address, request.exclusive !== false);
  return { ...tcp, types: moving.types, close: () => tcp.close().then(() => moving.close()) };
}
