import type { AddressInfo } from 'node:net';
import type { ConnectRequest } from '@verbline/core';
import { errorCode, socketError } from '@verbline/core/internal';
import type { CmEvent, CmEventKind } from '../cm.js';
import type { Tenant } from '../engine/tenant.js';
import type { PortInfo } from '../fabric.js';
import { cmCallError, cmEventError } from './cm-errors.js';
import { CmHub, type CmMember } from './cm-hub.js';
import { follow, tie } from './cm-tie.js';
import { isLoopback } from './gid.js';
import type { Ends, Site } from './site.js';
import { sourceAddressFor } from './source-address.js';

const RESOLVE_MILLISECONDS = 5000;

/** One id on its way to a peer, whose events are awaited one at a time. */
export class CmDial {
  readonly member: CmMember;
  readonly #site: Site;
  readonly #request: ConnectRequest;
  readonly #abort = (): void => this.#waiter?.reject(this.#request.signal.reason);
  #waiter: { resolve(event: CmEvent): void; reject(error: unknown): void } | undefined;
  readonly #early: CmEvent[] = [];
  #tenant: Tenant | undefined;

  /** Runs the steps of a dial. If they throw, it releases what they made and explains the failure. */
  static async run<Result>(
    site: Site,
    request: ConnectRequest,
    steps: (dial: CmDial) => Promise<Result>,
  ): Promise<Result> {
    let dial: CmDial | undefined;
    try {
      dial = new CmDial(site, request);
      return await steps(dial);
    } catch (cause) {
      const error = request.signal.aborted ? request.signal.reason : cmCallError('connect', request, cause);
      dial?.giveUp(error);
      throw error;
    }
  }

  private constructor(site: Site, request: ConnectRequest) {
    this.#site = site;
    this.#request = request;
    this.member = CmHub.createId(site.fabric);
    this.member.id.onEvent = (event) => {
      const waiter = this.#waiter;
      this.#waiter = undefined;
      if (waiter) waiter.resolve(event);
      else this.#early.push(event);
    };
    this.member.onLost = (error) => this.#waiter?.reject(error);
    request.signal.addEventListener('abort', this.#abort);
  }

  /** Finds the port and the route to the peer. */
  async resolve(): Promise<{ port: PortInfo; ends: Ends }> {
    const { id } = this.member;
    const { locator, settings } = this.#site;
    const { host, port: peerPort, localAddress } = this.#request;
    try {
      // rdma-cm would take any device for loopback, and then fail in ways that explain nothing.
      if (isLoopback(host) && !locator.portBehind(host)) throw locator.noDevice(host);
      id.setTrafficClass(settings.ms_async_rdma_dscp);
      id.resolveAddress(host, peerPort, localAddress, RESOLVE_MILLISECONDS);
      await this.next('address-resolved');
    } catch (error) {
      throw await this.#explain(error);
    }
    const binding = id.binding();
    const port = locator.confirm(binding.device as string, binding.port, (binding.local as AddressInfo).address);
    id.resolveRoute(RESOLVE_MILLISECONDS);
    await this.next('route-resolved');
    return { port, ends: { local: binding.local as AddressInfo, remote: binding.remote as AddressInfo } };
  }

  /** The next event, which must be of one of these kinds. */
  async next(...kinds: CmEventKind[]): Promise<CmEvent> {
    this.#request.signal.throwIfAborted();
    const event =
      this.#early.shift() ??
      (await new Promise<CmEvent>((resolve, reject) => {
        this.#waiter = { resolve, reject };
      }));
    this.#request.signal.throwIfAborted();
    if (!kinds.includes(event.kind)) throw cmEventError(event, this.#request);
    return event;
  }

  /** Gives the id a queue pair. If that goes, so does the wait for an event. */
  carry(tenant: Tenant, remoteAccess: boolean): void {
    this.#tenant = tenant;
    tenant.onRelease((error) => this.#waiter?.reject(error));
    tie(this.#site, this.member, tenant, remoteAccess);
  }

  /** Stops waiting. Later events, and any that came meanwhile, go to the tenant. */
  handOver(tenant: Tenant, ends: Ends): void {
    const { id } = this.member;
    this.#request.signal.removeEventListener('abort', this.#abort);
    // iWARP may only now have chosen the local port.
    ends.local = id.binding().local ?? ends.local;
    follow(this.member, tenant);
    for (const event of this.#early.splice(0)) id.onEvent(event);
  }

  giveUp(error: Error): void {
    this.#request.signal.removeEventListener('abort', this.#abort);
    if (this.#tenant) this.#tenant.abort(error);
    else this.member.release();
  }

  /** rdma-cm fails alike for a peer that is down and for a route that leaves by an interface with no RDMA device. */
  async #explain(error: unknown): Promise<unknown> {
    const { locator } = this.#site;
    const { host, localAddress, signal } = this.#request;
    if (signal.aborted || errorCode(error)?.startsWith('ERR_')) return error;
    const source = localAddress ?? (await sourceAddressFor(host));
    if (source === undefined) return socketError('ENETUNREACH', 'connect', this.#request, { cause: error });
    if (!locator.isOwnAddress(source))
      return socketError('EADDRNOTAVAIL', 'bind', { host: source, port: 0 }, { cause: error });
    const behind = locator.portBehind(source);
    if (!behind) return locator.noDevice(source);
    locator.confirm(behind.device, behind.port, source);
    return cmCallError('connect', this.#request, error);
  }
}
