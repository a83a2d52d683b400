import { formatAddress, VerblineError, type Warning } from '@verbline/core';
import type { Member } from '@verbline/core/move/contract';
import type { TcpOptions } from '@verbline/core/transport/tcp';
import { dialledAddress } from '@verbline/core/util/address';
import { diagnostic, warningSink } from '@verbline/core/util/diagnostics';
import type { Stack } from '@verbline/stack';
import {
  configure,
  type ListTransport,
  load,
  NetworkTransport,
  NetworkView,
  openList,
  parseRoutes,
  type Route,
} from '@verbline/stack/internal';

const DEFAULT_TYPE = 'async+shm,async+posix';
const EVERYWHERE = '0.0.0.0/0, ::/0';

export interface Network {
  name: 'public' | 'cluster';
  list: ListTransport;
  transport: NetworkTransport;
  /** If the list has TCP, its options and the members before it. */
  tcp?: { options: TcpOptions; faster: Member[] };
}

/** `network` and `type` are absent for what is left to Node. */
type RouteEvent = { call: 'connect' | 'listen'; host: string; port: number; network?: string; type?: string };

const publishRoute = diagnostic<RouteEvent>(
  'route',
  (event) =>
    `${event.call} ${formatAddress(event)} ${event.type ? `-> ${event.type} (${event.network})` : 'not routed'}`,
);

/** Which network, if any, carries an address and port. */
export class RouteTable {
  readonly config: Stack['config'];
  /** Whether one network takes every address and port. */
  readonly coversAll: boolean;
  readonly #entries: { route: Route; network: Network | undefined }[] = [];
  readonly open: (name: Network['name']) => Network;

  /** Reads the configuration, and probes each network that has routes. A ceph.conf must be named. */
  constructor() {
    const sink = warningSink(undefined);
    // Most of a program's peers are plain ones, and no news.
    const warn = (warning: Warning, isFault = true): void => (isFault ? sink(warning) : undefined);
    const given = load({ onWarning: warn }, false);
    const hasType = new NetworkView(given, 'public').isSet('ms_type');
    const loaded = hasType ? given : load({ settings: { ms_type: DEFAULT_TYPE }, onWarning() {} }, false);
    const { config, registry } = configure(loaded, undefined, warn);
    this.config = config as unknown as Stack['config'];
    const opened: Partial<Record<Network['name'], Network>> = {};
    this.open = (name) => (opened[name] ??= openNetwork(new NetworkView(config, name)));
    const openNetwork = (view: NetworkView): Network => {
      const list = openList(view, registry, warn);
      const { members } = list.group.driver;
      const at = members.findIndex(({ driver }) => driver.tcpOptions);
      const options = members[at]?.driver.tcpOptions;
      const tcp = options && { options, faster: members.slice(0, at) };
      return { name: view.name, list, tcp, transport: new NetworkTransport(list, view) };
    };

    const { ms_routes, ms_cluster_routes } = this.config.settings;
    this.coversAll = !ms_routes && !ms_cluster_routes;
    if (this.coversAll && !this.open('public').tcp) {
      throw new VerblineError(
        'ERR_VERBLINE_CONFIG',
        'No route is set, and a type with no TCP cannot take every address',
        {
          hint: 'Add async+posix to ms_type, or set a route, such as VERBLINE_MS_ROUTES=192.0.2.0/24.',
        },
      );
    }
    const texts = { cluster: ms_cluster_routes, public: this.coversAll ? EVERYWHERE : ms_routes };
    for (const name of ['cluster', 'public'] as const) {
      for (const route of parseRoutes(texts[name] ?? '') ?? []) {
        const network = this.open(name);
        const isTcpAlone = network.tcp && network.list.group.driver.members.length === 1;
        this.#entries.push({ route, network: isTcpAlone ? undefined : network });
      }
    }
    // The longest prefix wins, then the fewest ports, then the earlier entry.
    const ports = (route: Route): number => route.lastPort - route.firstPort;
    this.#entries.sort((one, other) => other.route.bits - one.route.bits || ports(one.route) - ports(other.route));
  }

  /** Whether all is left to Node. */
  get isOff(): boolean {
    return this.#entries.every(({ network }) => !network);
  }

  /** The networks that carry this port on any address. */
  networksOn(port: number): Network[] {
    return [...new Set(this.#entries.flatMap(({ route, network }) => (route.hasPort(port) && network) || []))];
  }

  find(address: string, port: number): Network | undefined {
    const host = dialledAddress(address);
    return this.#entries.find(({ route }) => route.hasPort(port) && (this.coversAll || route.hasAddress(host)))
      ?.network;
  }

  publish(call: RouteEvent['call'], host: string, port: number, network: Network | undefined): void {
    publishRoute({ call, host, port, ...(network && { network: network.name, type: network.list.type }) });
  }
}
