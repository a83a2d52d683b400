import { isIPv6 } from 'node:net';
import { formatAddress, type Transport, VerblineError } from '@verbline/core';
import { diagnostic, isWildcard, warningSink } from '@verbline/core/internal';
import { loadConfig } from '@verbline/stack';
import { configure, localAddresses, openStackNetwork, parseRoutes, type Route } from '@verbline/stack/internal';
import type { Binding, ListenTarget } from './attach.js';

interface Entry {
  route: Route;
  network: 'public' | 'cluster';
  transport: Transport;
}

/** `network` and `type` are absent for what is left to Node. */
type RouteEvent = { call: 'connect' | 'listen'; host: string; port: number; network?: string; type?: string };

const publishRoute = diagnostic<RouteEvent>(
  'route',
  (event) =>
    `${event.call} ${formatAddress(event)} ${event.type ? `-> ${event.type} (${event.network})` : 'not routed'}`,
);

/** Which transport, if any, carries an address and port. */
export class RouteTable {
  readonly #entries: Entry[];

  /** The longest prefix wins, then the fewest ports, then the earlier entry. */
  constructor(entries: Entry[]) {
    const ports = ({ route }: Entry): number => route.lastPort - route.firstPort;
    this.#entries = entries.toSorted((one, other) => other.route.bits - one.route.bits || ports(one) - ports(other));
  }

  /** Reads the configuration, and probes each network that has routes. */
  static async load(): Promise<RouteTable> {
    const warn = warningSink(undefined);
    const config = await loadConfig({ onWarning: warn });
    const configured = configure(config, undefined, warn);
    const entries: Entry[] = [];
    const { ms_routes, ms_cluster_routes } = config.settings;
    for (const [network, text] of [
      ['cluster', ms_cluster_routes],
      ['public', ms_routes],
    ] as const) {
      const routes = parseRoutes(text ?? '') ?? [];
      if (routes.length === 0) continue;
      const transport = await openStackNetwork(configured, network, warn);
      entries.push(...routes.map((route) => ({ route, network, transport })));
    }
    if (entries.length > 0) return new RouteTable(entries);
    throw new VerblineError('ERR_VERBLINE_CONFIG', 'No route is set, so nothing would go through verbline', {
      hint: 'Set one, such as VERBLINE_MS_ROUTES=192.0.2.0/24:5432, or ms_routes in the configuration file.',
    });
  }

  hasPort(port: number): boolean {
    return this.#entries.some(({ route }) => route.hasPort(port));
  }

  find(address: string, port: number): Entry | undefined {
    return this.#entries.find(({ route }) => route.hasPort(port) && route.hasAddress(address));
  }

  /** As `find`, and publishes the decision. */
  choose(call: RouteEvent['call'], host: string, port: number): Transport | undefined {
    const entry = this.find(host, port);
    publishRoute({ call, host, port, network: entry?.network, type: entry?.transport.type });
    return entry?.transport;
  }

  /** Publishes that a call is left to Node. */
  pass(call: RouteEvent['call'], host: string, port: number): void {
    publishRoute({ call, host, port });
  }

  /** A wildcard becomes each address of the host, since RDMA's set-up needs the TCP port on those that are routed. */
  bindings({ host = '::', port, ipv6Only }: ListenTarget): Binding[] | undefined {
    const isCovered = (address: string): boolean => (isIPv6(address) ? isIPv6(host) : !(isIPv6(host) && ipv6Only));
    const hosts = isWildcard(host)
      ? [...new Set(localAddresses().map(({ address }) => address))].filter(isCovered)
      : [host];
    if (!hosts.some((address) => this.find(address, port))) return void this.pass('listen', host, port);
    return hosts.map((address) => ({ host: address, transport: this.choose('listen', address, port) }) as Binding);
  }
}
