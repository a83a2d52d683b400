// Set-up over TCP, which needs no IP address on the RDMA device and so also serves native InfiniBand.
import { randomInt } from 'node:crypto';
import type { Socket } from 'node:net';
import {
  type Acceptor,
  type Connection,
  type ConnectRequest,
  type Driver,
  type ListenRequest,
  VerblineError,
} from '@verbline/core';
import { addressInfo, isWildcard, listenTcp } from '@verbline/core/internal';
import {
  ACK_TIMEOUT,
  callFailed,
  decodeHello,
  encodeHello,
  encodeRefusal,
  type Hello,
  inOurClass,
  LISTEN_BACKLOG,
  Newcomers,
  type Opening,
  type PortGid,
  type QpEndpoint,
  RETRY_COUNT,
  Refusal,
  RNR_RETRY,
  recordLength,
  refusedBy,
  type Site,
  termsOf,
} from '@verbline/verbs';
import type { GidChooser } from './gid-chooser.js';
import { describePath, noPath, pathTo } from './path.js';
import { dialForSetup, endsOf, SideChannel } from './side-channel.js';

/** Never waited for, since RNR retries are off. */
const MIN_RNR_TIMER = 12;

/** Our end of one connection. */
interface OurEnd extends Opening {
  source: PortGid;
  endpoint: QpEndpoint;
}

export class TcpDriver implements Driver {
  readonly timeoutHint =
    'Check that the server has ms_type async+rdma too (one on async+posix may accept and stay silent), and that no firewall drops its TCP port or UDP port 4791.';
  readonly #site: Site;
  readonly #gids: GidChooser;

  constructor(site: Site, gids: GidChooser) {
    this.#site = site;
    this.#gids = gids;
  }

  stats(): ReturnType<Site['stats']> {
    return this.#site.stats();
  }

  close(): Promise<void> {
    return this.#site.close();
  }

  async connect(request: ConnectRequest): Promise<Connection> {
    const socket = await dialForSetup(request, this.#gids);
    const channel = new SideChannel(socket, recordLength);
    let ours: OurEnd | undefined;
    try {
      ours = this.#open(socket, channel);
      channel.send(encodeHello('request', ours));
      this.#join(ours, decodeHello('accept', await channel.receive(request.signal), true), channel);
      namePathAtDeadline(request.signal, ours.stream.route.description);
      ours.stream.greet();
      return await this.#site.established(ours, request.allowHalfOpen, request.signal);
    } catch (cause) {
      const error = cause instanceof Refusal ? refusedBy(request, cause.message) : explained(cause, ours);
      ours?.stream.abort(error);
      channel.close();
      throw error;
    }
  }

  async listen(request: ListenRequest): Promise<Acceptor> {
    const newcomers = new Newcomers(this.#site, request.onConnection);
    const options = { noDelay: true, backlog: LISTEN_BACKLOG };
    const acceptor = await listenTcp({ ...request, allowHalfOpen: true }, options, (socket) => {
      const peer = addressInfo(socket.remoteAddress ?? '', socket.remotePort ?? 0);
      newcomers.admit(peer, (signal) => this.#accept(socket, request.allowHalfOpen, signal));
    });
    let stopWatching: (() => void) | undefined;
    const close = (): Promise<void> => {
      stopWatching?.();
      newcomers.close();
      return acceptor.close();
    };
    try {
      if (!isWildcard(request.host)) {
        stopWatching = this.#site.listenOn(this.#gids.choose(request.host).port, request.onError);
      }
    } catch (error) {
      await close();
      throw error;
    }
    return { ...acceptor, close };
  }

  async #accept(socket: Socket, allowHalfOpen: boolean, signal: AbortSignal): Promise<Connection> {
    const channel = new SideChannel(socket, recordLength);
    let ours: OurEnd | undefined;
    try {
      const theirs = decodeHello('request', await channel.receive(signal), true);
      ours = this.#open(socket, channel);
      this.#join(ours, theirs, channel);
      channel.send(encodeHello('accept', ours));
    } catch (cause) {
      const error = explained(cause, ours);
      channel.close(encodeRefusal(error.message));
      ours?.stream.abort(error);
      throw error;
    }
    return this.#site.established(ours, allowHalfOpen, signal);
  }

  #open(socket: Socket, channel: SideChannel): OurEnd {
    const ends = endsOf(socket);
    const source = this.#gids.choose(ends.local.address);
    const opening = this.#site.open(source.port, ends);
    const { stream } = opening;
    try {
      stream.qp.modify({ state: 'init', pkeyIndex: 0, port: source.port.port, remoteAccess: true });
      stream.postReceives();
    } catch (error) {
      stream.abort(error as Error);
      throw callFailed(source.port.device, error);
    }
    stream.onRelease(() => channel.close());
    const endpoint: QpEndpoint = {
      qpNumber: stream.qp.number,
      psn: randomInt(2 ** 24),
      lid: opening.port.lid,
      kind: source.port.kind === 'infiniband' ? 'infiniband' : 'roce',
      roceVersion: source.gid.roceVersion ?? 0,
      gid: source.gid.raw,
    };
    return { ...opening, source, endpoint };
  }

  /** Points our queue pair at the peer's. */
  #join(ours: OurEnd, theirs: Hello, channel: SideChannel): void {
    const { stream, limits, endpoint, source } = ours;
    const peer = theirs.endpoint as QpEndpoint;
    if (stream.failure) throw stream.failure;
    stream.route.description = describePath(source, peer.gid);
    if (peer.kind !== endpoint.kind || peer.roceVersion !== endpoint.roceVersion) {
      throw new VerblineError(
        'ERR_VERBLINE_TYPE_MISMATCH',
        `One end is on ${linkName(peer)}, the other on ${linkName(endpoint)}`,
        {
          hint: 'Choose ports of one kind with ms_async_rdma_device_name, or one version with ms_async_rdma_roce_ver.',
        },
      );
    }
    const reads = Math.min(limits.reads, theirs.limits.reads);
    const receiving = {
      path: pathTo(source, peer),
      mtu: Math.min(limits.mtu, theirs.limits.mtu),
      remoteQpNumber: peer.qpNumber,
      receivePsn: peer.psn,
      readsServed: reads,
      minRnrTimer: MIN_RNR_TIMER,
    };
    try {
      stream.qp.modify(inOurClass({ state: 'rtr', ...receiving }, this.#site.settings));
    } catch (cause) {
      throw noPath(stream.route.description, cause);
    }
    const retries = { ackTimeout: ACK_TIMEOUT, retryCount: RETRY_COUNT, rnrRetry: RNR_RETRY };
    stream.qp.modify({ state: 'rts', sendPsn: endpoint.psn, readsIssued: reads, ...retries });
    stream.agree(termsOf(limits, theirs.limits));
    channel.watch(() => stream.disconnected());
  }
}

/** The deadline may come before the device gives up, and its error knows nothing of GIDs. */
function namePathAtDeadline(signal: AbortSignal, path: string | undefined): void {
  signal.addEventListener('abort', () => {
    if (signal.reason.code === 'ETIMEDOUT') signal.reason.message += `; set-up passed, but no RDMA packet did ${path}`;
  });
}

function linkName({ kind, roceVersion }: QpEndpoint): string {
  return kind === 'infiniband' ? 'InfiniBand' : `RoCE v${roceVersion}`;
}

function explained(cause: unknown, ours: OurEnd | undefined): Error {
  return callFailed(ours?.source.port.device ?? 'set-up', cause);
}
