// This host's end of one network: an echo server, and what the coordinator wants to know of its port.
import type { LayeredConfig, NetworkName } from '@verbline/config/internal';
import { type Transport, type TransportAddress, VerblineError } from '@verbline/core';
import { isFaultCounter } from '@verbline/core/api/port-counters';
import { isLoopback, isWildcard } from '@verbline/core/util/address';
import { formatBytes } from '@verbline/core/util/text';
import { NetworkView, networkAddress, parseRoutes, type Route } from '@verbline/stack/internal';
import { type Gid, gidOfAddress, nativeProvider, ownAddress, readText } from '@verbline/verbs';
import type { Context } from '../../shared/context.js';
import { inspectPort } from '../../shared/device.js';
import { echoEach } from '../../shared/echo/client.js';
import { listenForEchoes } from '../../shared/echo/server.js';
import { toWarning } from '../../shared/report.js';
import { countRetransmissions } from '../../shared/retransmissions.js';
import type { NetworkInfo, ReplyOf } from './messages.js';

const NETDEV_ERRORS = ['statistics/rx_errors', 'statistics/tx_errors', 'statistics/tx_dropped', 'carrier_changes'];

export class LocalNetwork {
  readonly info: NetworkInfo = { type: '', addresses: [], port: '', isLossless: false, mtu: 1500, facts: {} };
  #transport: Transport | undefined;
  #subnets: Route[] | undefined;
  #netdev: string | undefined;

  /** A failure goes into `info`, since the report is where it belongs. `listed` is used if no address is configured. */
  async open(context: Context, name: NetworkName, listed: string): Promise<this> {
    await this.#listen(context, name, listed).catch((error) => {
      Object.assign(this.info, { addresses: [], failure: toWarning(error) });
    });
    return this;
  }

  get transport(): Transport {
    if (this.#transport) return this.#transport;
    throw new VerblineError('ERR_VERBLINE_UNAVAILABLE', 'This network is not open', { hint: 'See the findings.' });
  }

  /** Whether the configured subnets, if there are any, hold the address. */
  includes(address: string): boolean {
    return this.#subnets?.some((subnet) => subnet.hasAddress(address)) ?? true;
  }

  counters(): ReplyOf<'counters'> {
    const errors: Record<string, number> = {};
    for (const { counters } of this.transport.stats().ports) {
      for (const [name, count] of Object.entries(counters)) if (isFaultCounter(name)) errors[name] = count;
    }
    for (const path of NETDEV_ERRORS) {
      const count = Number(readText(`/sys/class/net/${this.#netdev}/${path}`));
      if (count >= 0) errors[path.replace('statistics/', '')] = count;
    }
    const { type } = this.info.addresses[0] as TransportAddress;
    const { count, spurious = 0 } = countRetransmissions(this.transport, type);
    // A long queue or a busy host makes TCP resend what was never lost.
    return { retransmissions: count === null ? null : count - spurious, errors };
  }

  async close(): Promise<void> {
    await this.#transport?.close();
  }

  async #listen(context: Context, name: NetworkName, listed: string): Promise<void> {
    const view = new NetworkView(await context.networkConfig(name), name);
    // Shared memory joins no two hosts.
    const types = view.types().filter((type, _, all) => type !== 'async+shm' || all.length === 1);
    this.info.type = types.join(',');
    this.#subnets = subnetsOf(view.config, name);
    this.#transport = await context.openNetwork(name);
    const { key, host } = networkAddress(view);
    // Port 0, since a daemon may be running on the configured one.
    const address = { host: key === undefined || isWildcard(host) ? listed : host, port: 0 };
    if (isLoopback(address.host) && !isLoopback(listed)) {
      const hint = `Give the ${name} network an address that the other hosts can reach.`;
      const message = `${view.cite(key as string)} gives the loopback address ${host}`;
      throw new VerblineError('ERR_VERBLINE_CONFIG', message, { hint });
    }
    const listener = await listenForEchoes(this.#transport, address);
    listener.on('error', (error) => context.warn(toWarning(error)));
    this.info.addresses = listener.addresses().filter(({ type }) => types.includes(type));
    await this.#describe(view);
  }

  /** A connection to itself shows which RDMA port the backend picks for the address. */
  async #describe(view: NetworkView): Promise<void> {
    const { info } = this;
    const { host } = info.addresses[0] as TransportAddress;
    const provider = nativeProvider();
    const connection = await echoEach({ transport: this.transport, target: info.addresses, timeout: 30 }, []);
    const { rdma } = connection.resume().end().stats();
    this.#netdev = ownAddress(provider, host)?.netdev;
    info.port = this.#netdev ?? host;
    const mtu = Number(readText(`/sys/class/net/${this.#netdev}/mtu`));
    if (mtu > 0) [info.mtu, info.facts.MTU] = [mtu, String(mtu)];
    if (info.type.includes(',')) info.facts['backends in use'] = info.addresses.map(({ type }) => type).join(',');
    if (!rdma) return;

    const { device, port } = rdma;
    const kind = provider.ports().find((each) => each.device === device && each.port === port)?.kind;
    info.port = `${device} port ${port} (${info.port})`;
    info.facts['link layer'] = String(kind);
    info.facts['locked-memory limit'] = formatBytes(provider.lockLimit());
    info.facts.DSCP = String(view.get('ms_async_rdma_dscp') >> 2);
    if (kind === 'iwarp') return;
    info.isLossless = true;
    info.mtu = inspectPort(provider, rdma).mtu;
    info.facts['RDMA MTU'] = String(info.mtu);
    info.facts.ms_async_rdma_cm = String(view.get('ms_async_rdma_cm'));
    if (kind === 'infiniband') info.facts['service level'] = String(view.get('ms_async_rdma_sl'));
    else info.facts['RoCE version'] = String(roceVersion(view, [...provider.gids(device, port)], host));
  }
}

/** That of the GID which the settings choose. */
export function roceVersion(view: NetworkView, gids: Gid[], host: string): number {
  const [index, named] = [view.get('ms_async_rdma_gid_idx'), view.get('ms_async_rdma_roce_ver')];
  // The setting counts from 0, as Ceph's does.
  if (index === undefined && named !== undefined) return named + 1;
  const fitting = gids.filter((gid) =>
    index === undefined ? gidOfAddress(host)?.equals(gid.raw) : gid.index === index,
  );
  return Math.max(0, ...fitting.map((gid) => gid.roceVersion ?? 0));
}

function subnetsOf(config: LayeredConfig, name: NetworkName): Route[] | undefined {
  const own = config.get(`${name}_network`) || (config.get(`${name}_addr`) ? '' : config.get('public_network'));
  return own ? parseRoutes(`${own} ${config.get('ms_fallback_network')}`) : undefined;
}
