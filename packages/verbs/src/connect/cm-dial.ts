import type { AddressInfo } from 'node:net';
import type { ConnectRequest } from '@verbline/core/backend/backend';
import { isLoopback, isWildcard, usableAddress } from '@verbline/core/util/address';
import { errorCode, socketError } from '@verbline/core/util/errors';
import type { CmEvent, CmEventKind } from '../device/cm.js';
import { isOutOfDescriptors } from '../device/errors.js';
import { ownAddress } from '../device/gid.js';
import type { PortInfo } from '../device/provider.js';
import type { CmHandle } from './cm-channel.js';
import { cmCallError, cmEventError } from './cm-errors.js';
import type { Ends } from './connector.js';
import type { PortResolver } from './port-resolver.js';
import { sourceAddressFor } from './source-address.js';

const RESOLVE_MILLISECONDS = 5000;

/** One id on its way to a peer, whose events are awaited one at a time. */
export class CmDial {
  readonly #handle: CmHandle;
  readonly #request: ConnectRequest;
  readonly #noListenerStatus: number;
  readonly #abort = (): void => this.interrupt(this.#request.signal.reason);
  readonly #early: CmEvent[] = [];
  #waiter: { resolve(event: CmEvent): void; reject(error: unknown): void } | undefined;

  constructor(handle: CmHandle, request: ConnectRequest, noListenerStatus: number) {
    this.#handle = handle;
    this.#request = request;
    this.#noListenerStatus = noListenerStatus;
    handle.id.onEvent = (event) => {
      const waiter = this.#waiter;
      this.#waiter = undefined;
      if (waiter) waiter.resolve(event);
      else this.#early.push(event);
    };
    handle.onLost = (error) => this.interrupt(error);
    request.signal.addEventListener('abort', this.#abort);
  }

  /** Finds the port and the route to the peer. */
  async resolve(resolver: PortResolver): Promise<{ port: PortInfo; ends: Ends }> {
    const { id } = this.#handle;
    const { localAddress: given } = this.#request;
    // rdma-cm takes `::ffff:a.b.c.d` for an IPv6 address that nobody has. A wildcard for the local one lets the route decide.
    const host = usableAddress(this.#request.host);
    const localAddress = given === undefined || isWildcard(given) ? undefined : usableAddress(given);
    try {
      // rdma-cm would take any device for loopback, and then fail in ways that explain nothing.
      if ((isLoopback(host) || isWildcard(host)) && !resolver.portBehind(host)) throw resolver.noDevice(host);
      id.resolveAddress(host, this.#request.port, localAddress, RESOLVE_MILLISECONDS);
      await this.next('address-resolved');
    } catch (error) {
      throw await this.#explain(error, resolver, host, localAddress);
    }
    const binding = id.binding();
    const port = resolver.confirm(binding.device as string, binding.port, (binding.local as AddressInfo).address);
    id.resolveRoute(RESOLVE_MILLISECONDS);
    await this.next('route-resolved');
    return { port, ends: { local: binding.local as AddressInfo, remote: binding.remote as AddressInfo } };
  }

  /** The next event, which must be of this kind. */
  async next(kind: CmEventKind): Promise<CmEvent> {
    this.#request.signal.throwIfAborted();
    const event =
      this.#early.shift() ??
      (await new Promise<CmEvent>((resolve, reject) => {
        this.#waiter = { resolve, reject };
      }));
    this.#request.signal.throwIfAborted();
    if (event.kind !== kind) throw cmEventError(event, this.#request, this.#noListenerStatus);
    return event;
  }

  /** Fails the wait for an event. */
  interrupt(error: unknown): void {
    this.#waiter?.reject(error);
  }

  /** Stops waiting, and gives the events that nobody has taken. */
  finish(): CmEvent[] {
    this.#request.signal.removeEventListener('abort', this.#abort);
    return this.#early.splice(0);
  }

  /** rdma-cm fails alike for a peer that is down and for a route that leaves by an interface with no RDMA device. */
  async #explain(error: unknown, resolver: PortResolver, host: string, localAddress?: string): Promise<unknown> {
    const { signal } = this.#request;
    if (signal.aborted || errorCode(error)?.startsWith('ERR_') || isOutOfDescriptors(error)) return error;
    const source = localAddress ?? (await sourceAddressFor(host));
    if (source === undefined) return socketError('ENETUNREACH', 'connect', this.#request, { cause: error });
    if (!ownAddress(resolver.provider, source))
      return socketError('EADDRNOTAVAIL', 'bind', { host: source, port: 0 }, { cause: error });
    const behind = resolver.portBehind(source);
    if (!behind) return resolver.noDevice(source);
    resolver.confirm(behind.device, behind.port, source);
    return cmCallError('connect', this.#request, error);
  }
}
