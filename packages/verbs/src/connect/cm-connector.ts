import { setTimeout as sleep } from 'node:timers/promises';
import type { ConnectRequest } from '@verbline/core/backend/backend';
import { errorCode } from '@verbline/core/util/errors';
import type { PortInfo, Provider } from '../device/provider.js';
import { AbandonedDials } from './abandoned-dials.js';
import { CmAcceptor, decodeInvitation } from './cm-acceptor.js';
import { type CmHandle, SharedCmChannel } from './cm-channel.js';
import { CmDial } from './cm-dial.js';
import { attach, parametersOf, watch } from './cm-endpoint.js';
import { CM_PEER_HINT, cmCallError } from './cm-errors.js';
import type { CmRules } from './cm-rules.js';
import type { Connector, ConnectorAcceptor, OpenEndpoint, PendingEndpoint } from './connector.js';
import type { PortResolver } from './port-resolver.js';
import type { SetupSocket } from './setup-socket.js';

const abandonedDials = new WeakMap<Provider, AbandonedDials>();

/** Joins queue pairs by rdma-cm, at the port to which the listener invites, with the handshake as its private data. */
export class CmConnector implements Connector {
  readonly usesCm = true;
  readonly timeoutHint: string;
  readonly #resolver: PortResolver;
  readonly #rules: CmRules;
  readonly #abandoned: AbandonedDials;

  constructor(resolver: PortResolver, rules: CmRules) {
    this.#resolver = resolver;
    this.#rules = rules;
    this.#abandoned = abandonedDials.get(resolver.provider) ?? new AbandonedDials();
    abandonedDials.set(resolver.provider, this.#abandoned);
    this.timeoutHint = `${CM_PEER_HINT} ${rules.timeoutHint}`;
  }

  portFor(address: string): PortInfo {
    const behind = this.#resolver.portBehind(address);
    if (!behind) throw this.#resolver.noDevice(address);
    return this.#resolver.confirm(behind.device, behind.port, address);
  }

  async dial(socket: SetupSocket, open: OpenEndpoint): Promise<PendingEndpoint> {
    const { port, secret } = decodeInvitation(await socket.receive());
    const { ends, signal } = socket;
    const request = { host: ends.remote.address, port, localAddress: ends.local.address, allowHalfOpen: true, signal };
    return this.dialAlone(request, (info) => open(info, ends), secret);
  }

  async dialAlone(request: ConnectRequest, open: OpenEndpoint, secret?: Buffer): Promise<PendingEndpoint> {
    const { signal } = request;
    const delayAfter = this.#rules.retryPolicy();
    for (;;) {
      try {
        return await this.#dialOnce(request, open, secret);
      } catch (error) {
        const delay = signal.aborted ? undefined : delayAfter(error as Error);
        if (delay === undefined) throw error;
        if (delay > 0) await sleep(delay, undefined, { signal }).catch(() => signal.throwIfAborted());
      }
    }
  }

  createAcceptor(): ConnectorAcceptor {
    return new CmAcceptor(this.#resolver, this.#rules);
  }

  async #dialOnce(request: ConnectRequest, open: OpenEndpoint, secret?: Buffer): Promise<PendingEndpoint> {
    const rules = this.#rules;
    const room = this.#abandoned.room(request);
    if (room) await room;
    let handle: CmHandle | undefined;
    let dial: CmDial | undefined;
    let pending: PendingEndpoint | undefined;
    try {
      handle = SharedCmChannel.createId(this.#resolver.provider);
      const { id } = handle;
      dial = new CmDial(handle, request, rules.noListenerStatus);
      id.setTrafficClass(this.#resolver.settings.ms_async_rdma_dscp);
      const { port, ends } = await dial.resolve(this.#resolver);
      pending = open(port, ends);
      const { endpoint } = pending;
      // A dial that fails flushes its queue pair too, but only rdma-cm says why.
      endpoint.onChange = () => {
        if (endpoint.failure && errorCode(endpoint.failure) !== 'ECONNRESET') dial?.interrupt(endpoint.failure);
      };
      attach(handle, pending, rules);
      id.connect(parametersOf('request', endpoint, secret), rules.connectsOnThread);
      const answer = await dial.next(rules.answer);
      if (endpoint.failure) throw endpoint.failure;
      endpoint.agree('accept', answer.data);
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
}
