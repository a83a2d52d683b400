import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ConnectRequest, ListenRequest } from '@verbline/core';
import { dialWithRedirect, listenShared } from '@verbline/core/internal';
import type { CmEvent, CmId, CmParameters } from '../device/cm.js';
import { callFailed, deviceFailed, REMOVED } from '../device/errors.js';
import type { Provider } from '../device/provider.js';
import type { Endpoint } from '../endpoint.js';
import type { HandshakeKind } from '../protocol/protocol.js';
import {
  checkListMember,
  encodeRedirect,
  encodeRefusal,
  hasDialFlag,
  withDialFlags,
} from '../protocol/v1/handshake.js';
import { AbandonedDials } from './abandoned-dials.js';
import { type CmHandle, SharedCmChannel } from './cm-channel.js';
import { CmDial } from './cm-dial.js';
import { CM_PEER_HINT, cmCallError, peerGaveUp } from './cm-errors.js';
import { listenByCm } from './cm-listener.js';
import type { CmRules } from './cm-rules.js';
import { type Connector, type OnRequest, type OpenEndpoint, type PendingEndpoint, RETRY_COUNT } from './connector.js';
import type { PortResolver } from './port-resolver.js';
import { RedialQueue, type Turn } from './redial-queue.js';

const abandonedDials = new WeakMap<Provider, AbandonedDials>();

/** Set-up by rdma-cm, with the handshake as its private data. */
export class CmConnector implements Connector {
  readonly usesCm = true;
  readonly timeoutHint: string;
  readonly #provider: Provider;
  readonly #resolver: PortResolver;
  readonly #rules: CmRules;
  readonly #trafficClass: number;
  readonly #abandoned: AbandonedDials;
  readonly #redials = new RedialQueue();

  constructor(provider: Provider, resolver: PortResolver, rules: CmRules, trafficClass: number) {
    this.#provider = provider;
    this.#resolver = resolver;
    this.#rules = rules;
    this.#trafficClass = trafficClass;
    this.#abandoned = abandonedDials.get(provider) ?? new AbandonedDials();
    abandonedDials.set(provider, this.#abandoned);
    this.timeoutHint = `${CM_PEER_HINT} ${rules.timeoutHint}`;
  }

  connect(request: ConnectRequest, open: OpenEndpoint): Promise<PendingEndpoint> {
    return dialWithRedirect('rdma-cm', request, async (to, followsRedirect) => {
      const pending = await this.#withRetries(() => this.#dial(to, open, followsRedirect), to);
      pending.ends.remote.port = request.port;
      return pending;
    });
  }

  async listen(request: ListenRequest, open: OpenEndpoint, onRequest: OnRequest): ReturnType<Connector['listen']> {
    let acceptor: Awaited<ReturnType<Connector['listen']>> | undefined;
    // A worker's connections report the shared port, and not the worker's own.
    const openShared: OpenEndpoint = (info, { local, remote }, record) =>
      open(info, { local: { ...local, port: acceptor?.address.port ?? local.port }, remote }, record);
    const listenOn = (port: number, redirect?: () => number | undefined) => {
      const listen = () => this.#listen({ ...request, port }, openShared, onRequest, redirect);
      return port === 0 ? this.#withRetries(listen) : listen();
    };
    acceptor = await (request.exclusive === false ? listenShared(request, listenOn) : listenOn(request.port));
    return acceptor;
  }

  async #withRetries<Result>(attempt: () => Promise<Result>, dial?: ConnectRequest): Promise<Result> {
    const delayAfter = this.#rules.retryPolicy();
    const signal = dial?.signal;
    let turn: Turn | undefined;
    try {
      for (;;) {
        try {
          return await attempt();
        } catch (error) {
          const delay = signal?.aborted ? undefined : delayAfter(error as Error);
          if (delay === undefined) throw error;
          if (delay === 0) continue;
          const joined = dial && !turn ? this.#redials.join(dial) : undefined;
          turn ??= joined;
          await (joined?.ready ?? sleep(delay, undefined, { signal }).catch(() => signal?.throwIfAborted()));
        }
      }
    } finally {
      turn?.leave();
    }
  }

  async #dial(request: ConnectRequest, open: OpenEndpoint, followsRedirect: boolean): Promise<PendingEndpoint> {
    const rules = this.#rules;
    const room = this.#abandoned.room(request);
    if (room) await room;
    let handle: CmHandle | undefined;
    let dial: CmDial | undefined;
    let pending: PendingEndpoint | undefined;
    try {
      handle = SharedCmChannel.createId(this.#provider);
      const { id } = handle;
      dial = new CmDial(handle, request, rules.noListenerStatus);
      id.setTrafficClass(this.#trafficClass);
      const { port, ends } = await dial.resolve(this.#resolver);
      pending = open(port, ends);
      const { endpoint } = pending;
      endpoint.onRelease((error) => dial?.interrupt(error));
      this.#attach(handle, pending);
      const ours = parameters('request', endpoint);
      withDialFlags(ours.data, { inList: request.inList, followsRedirect });
      id.connect(ours, rules.connectsOnThread);
      const answer = await dial.next(rules.answer);
      if (endpoint.failure) throw endpoint.failure;
      endpoint.protocol.agree('accept', answer.data);
      rules.ready(id, endpoint, true);
      // The local port is final only now.
      ends.local = id.binding().local ?? ends.local;
      watch(handle, endpoint);
      for (const event of dial.finish()) id.onEvent(event);
      return pending;
    } catch (cause) {
      const error = request.signal.aborted ? request.signal.reason : cmCallError('connect', request, cause);
      dial?.finish();
      if (pending && !pending.endpoint.failure) pending.endpoint.onRelease(this.#abandoned.add(request));
      if (pending) pending.endpoint.abort(error);
      else handle?.release();
      throw error;
    }
  }

  async #listen(
    request: ListenRequest,
    open: OpenEndpoint,
    onRequest: OnRequest,
    redirect?: () => number | undefined,
  ): ReturnType<Connector['listen']> {
    return listenByCm(request, {
      provider: this.#provider,
      resolver: this.#resolver,
      trafficClass: this.#trafficClass,
      onRequest: (requested, data) => {
        const elsewhere = hasDialFlag(data, 'followsRedirect') && redirect?.();
        if (elsewhere) {
          rejectQuietly(requested.id, encodeRedirect(elsewhere));
          requested.release();
          return;
        }
        const openChecked: OpenEndpoint = (info, ends) => {
          checkListMember(data, request);
          return open(info, ends, data);
        };
        onRequest(requested.id.binding().remote as AddressInfo, (signal) =>
          this.#accept(requested, data, openChecked, signal),
        );
      },
    });
  }

  async #accept(handle: CmHandle, data: Buffer, open: OpenEndpoint, signal: AbortSignal): Promise<PendingEndpoint> {
    const { id } = handle;
    const { device, port, local, remote } = id.binding();
    const ends = { local: local as AddressInfo, remote: remote as AddressInfo };
    let pending: PendingEndpoint | undefined;
    try {
      signal.throwIfAborted();
      pending = open(this.#resolver.confirm(device as string, port, ends.local.address), ends);
      const { endpoint } = pending;
      this.#attach(handle, pending);
      endpoint.protocol.agree('request', data);
      this.#rules.ready(id, endpoint, false);
      id.accept(parameters('accept', endpoint));
      watch(handle, endpoint);
      return pending;
    } catch (cause) {
      const peer = { host: ends.remote.address, port: ends.remote.port };
      const error = peerGaveUp('accept', peer, cause) ?? callFailed(device ?? 'rdma_cm', cause);
      rejectQuietly(id, encodeRefusal(error.message));
      pending?.endpoint.abort(error);
      handle.release();
      throw error;
    }
  }

  /** Makes the id go with the endpoint, and posts the first receives. */
  #attach(handle: CmHandle, { endpoint, quirks }: PendingEndpoint): void {
    const { id } = handle;
    endpoint.deferRelease = (release) => this.#rules.whenReleasable(id, release, quirks);
    endpoint.onRelease(() => {
      id.disconnect();
      handle.release();
    });
    endpoint.initialize(this.#rules.initAttributes(id, endpoint.port));
  }
}

/** Once set-up is over, the id's failures are the endpoint's. */
function watch(handle: CmHandle, endpoint: Endpoint): void {
  handle.onLost = (error) => endpoint.abort(error);
  handle.id.onEvent = ({ kind }: CmEvent) => {
    if (kind === 'device-removal') endpoint.abort(deviceFailed(endpoint.device, REMOVED));
    else if (kind !== 'established' && kind !== 'address-change' && kind !== 'other') endpoint.disconnected();
  };
}

function parameters(kind: HandshakeKind, { qp, protocol }: Endpoint): CmParameters & { data: Buffer } {
  const { reads, rnrRetry } = protocol.parameters;
  return { qpNumber: qp.number, data: protocol.handshake(kind), reads, retryCount: RETRY_COUNT, rnrRetry };
}

function rejectQuietly(id: CmId, answer: Buffer): void {
  try {
    id.reject(answer);
  } catch {
    // The peer has gone, or the accept got too far; destroying the id tells it all the same.
  }
}
