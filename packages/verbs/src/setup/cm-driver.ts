// Set-up by rdma-cm: always on iWARP, and on InfiniBand and RoCE when asked for.
import { AsyncResource } from 'node:async_hooks';
import type { AddressInfo } from 'node:net';
import type { Acceptor, Connection, ConnectRequest, Driver, ListenRequest } from '@verbline/core';
import { errorCode, isWildcard, socketError } from '@verbline/core/internal';
import type { CmEvent, CmId, CmParameters } from '../cm.js';
import { callFailed, deviceFailed, REMOVED } from '../failures.js';
import { CmDial } from './cm-dial.js';
import { CM_PEER_HINT, cmCallError, peerGaveUp } from './cm-errors.js';
import { CmHub, type CmMember } from './cm-hub.js';
import { follow, tie } from './cm-tie.js';
import { isLoopback } from './gid.js';
import { decodeHello, encodeHello, encodeRefusal, type HelloKind, type Limits, termsOf } from './hello.js';
import { Newcomers } from './newcomers.js';
import type { Opening, Site } from './site.js';
import { ACK_TIMEOUT, inOurClass, LISTEN_BACKLOG, RETRY_COUNT, RNR_RETRY } from './transitions.js';

const MAX_PORT_TRIES = 32;
const DEAD_GSI_HINT =
  'If the interface of an rxe device has been down, `rdma res show qp` has its GSI in state ERR; add that device anew.';

export class CmDriver implements Driver {
  readonly timeoutHint: string;
  readonly #site: Site;

  constructor(site: Site) {
    this.#site = site;
    const more = site.type === 'async+rdma' ? ` ${DEAD_GSI_HINT}` : '';
    this.timeoutHint = `${CM_PEER_HINT} Check also that no firewall drops the traffic.${more}`;
  }

  stats(): ReturnType<Site['stats']> {
    return this.#site.stats();
  }

  close(): Promise<void> {
    return this.#site.close();
  }

  connect(request: ConnectRequest): Promise<Connection> {
    return withFreePort(() => CmDial.run(this.#site, request, (dial) => this.#dial(dial, request)));
  }

  listen(request: ListenRequest): Promise<Acceptor> {
    return request.port === 0 ? withFreePort(() => this.#listen(request)) : this.#listen(request);
  }

  async #dial(dial: CmDial, { allowHalfOpen, signal }: ConnectRequest): Promise<Connection> {
    const site = this.#site;
    const { id } = dial.member;
    const { port, ends } = await dial.resolve();
    const opening = site.open(port, ends);
    const { stream } = opening;
    dial.carry(stream, true);
    id.connect(parameters('request', opening, opening.limits));
    const reply = await dial.next(site.isIwarp ? 'established' : 'connect-response');
    if (stream.failure) throw stream.failure;
    this.#agree(id, opening, decodeHello('accept', reply.data, false).limits);
    if (!site.isIwarp) id.establish();
    dial.handOver(stream, ends);
    stream.greet();
    return site.established(opening, allowHalfOpen, signal);
  }

  async #listen(request: ListenRequest): Promise<Acceptor> {
    const { locator, settings, fabric } = this.#site;
    const { host } = request;
    if (isLoopback(host) && !locator.portBehind(host)) throw locator.noDevice(host);
    let member: CmMember | undefined;
    let stopWatching: (() => void) | undefined;
    try {
      member = CmHub.createId(fabric);
      member.id.setTrafficClass(settings.ms_async_rdma_dscp);
      member.id.listen(host, request.port, LISTEN_BACKLOG);
      const { device, port } = member.id.binding();
      if (device !== undefined && !isWildcard(host)) {
        stopWatching = this.#site.listenOn(locator.confirm(device, port, host), request.onError);
      }
    } catch (error) {
      member?.release();
      if (errorCode(error) !== 'ENODEV') throw cmCallError('listen', request, error);
      throw locator.isOwnAddress(host) ? locator.noDevice(host) : socketError('EADDRNOTAVAIL', 'listen', request);
    }
    const listening = member;
    const { device = 'rdma_cm', local } = listening.id.binding();
    const newcomers = new Newcomers(this.#site, request.onConnection);
    listening.setRef(true);
    listening.onLost = request.onError;
    // The channel is shared, and its events come in the async context of whoever opened it.
    listening.id.onEvent = AsyncResource.bind(({ kind, newcomer, data }: CmEvent) => {
      if (kind === 'device-removal') request.onError(deviceFailed(device, REMOVED));
      if (!newcomer) return;
      const member = listening.hub.adopt(newcomer);
      const peer = newcomer.binding().remote as AddressInfo;
      newcomers.admit(peer, (signal) => this.#accept(member, data, request.allowHalfOpen, signal));
    });
    return {
      address: local as AddressInfo,
      ref: () => listening.setRef(true),
      unref: () => listening.setRef(false),
      close: async () => {
        stopWatching?.();
        newcomers.close();
        listening.release();
      },
    };
  }

  async #accept(member: CmMember, data: Buffer, allowHalfOpen: boolean, signal: AbortSignal): Promise<Connection> {
    const site = this.#site;
    const { id } = member;
    const { device, port, local, remote } = id.binding();
    const ends = { local: local as AddressInfo, remote: remote as AddressInfo };
    let opening: Opening | undefined;
    try {
      signal.throwIfAborted();
      const theirs = decodeHello('request', data, false).limits;
      opening = site.open(site.locator.confirm(device as string, port, ends.local.address), ends);
      tie(site, member, opening.stream, true);
      this.#agree(id, opening, theirs);
      id.accept(parameters('accept', opening, theirs));
    } catch (cause) {
      const peer = { host: ends.remote.address, port: ends.remote.port };
      const error = peerGaveUp('accept', peer, cause) ?? callFailed(device ?? 'rdma_cm', cause);
      rejectQuietly(id, error);
      opening?.stream.abort(error);
      member.release();
      throw error;
    }
    follow(member, opening.stream);
    return site.established(opening, allowHalfOpen, signal);
  }

  #agree(id: CmId, { stream, limits }: Opening, theirs: Limits): void {
    stream.agree(termsOf(limits, theirs));
    if (this.#site.isIwarp) return;
    const { qp } = stream;
    const reads = Math.min(limits.reads, theirs.reads);
    const receiving = inOurClass(id.attributesFor('rtr'), this.#site.settings);
    const mtu = Math.min(receiving.mtu ?? limits.mtu, limits.mtu, theirs.mtu);
    qp.modify({ ...id.attributesFor('init'), remoteAccess: true });
    qp.modify({ ...receiving, mtu, readsServed: reads });
    qp.modify({ ...id.attributesFor('rts'), readsIssued: reads, ackTimeout: ACK_TIMEOUT, rnrRetry: RNR_RETRY });
  }
}

/** rdma-cm picks a local port without asking TCP, whose ports iWARP shares, so it may pick one that is taken. */
async function withFreePort<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (errorCode(error) !== 'EADDRINUSE' || tries === MAX_PORT_TRIES) throw error;
    }
  }
}

function parameters(kind: HelloKind, { stream, limits }: Opening, theirs: Limits): CmParameters {
  return {
    qpNumber: stream.qp.number,
    data: encodeHello(kind, { limits }),
    reads: Math.min(limits.reads, theirs.reads),
    retryCount: RETRY_COUNT,
    rnrRetry: RNR_RETRY,
  };
}

function rejectQuietly(id: CmId, error: Error): void {
  try {
    id.reject(encodeRefusal(error.message));
  } catch {
    // The peer has gone, or the accept got too far; destroying the id tells it all the same.
  }
}
