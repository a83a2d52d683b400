import { isIPv4 } from 'node:net';
import { withoutZone } from '@verbline/core/util/address';
import { parseRoutes } from '@verbline/stack/internal';
import { addressesOn, formatGid, gidOfAddress, ownAddress, type PortInfo } from '@verbline/verbs';
import { error, type HostFinding, note, ok, warning } from './finding.js';
import type { Machine } from './machine.js';

export function netdevOf({ provider }: Machine, host: string): string | undefined {
  return ownAddress(provider, host)?.netdev;
}

/** The port's interfaces, its own first. A VLAN or macvlan on it has entries in the same table. */
export function netdevsOf({ provider }: Machine, { device, port }: PortInfo): string[] {
  return [...new Set([...provider.gids(device, port)].flatMap(({ netdev }) => netdev ?? []))];
}

export function isOnPort({ provider }: Machine, host: string | undefined, port: PortInfo): boolean {
  return addressesOn(provider, port).some(({ address }) => address === withoutZone(host ?? ''));
}

/** An address from which these ports can be used, for a network that is configured with none. */
export function addressOnPorts(machine: Machine, ports: PortInfo[]): string | undefined {
  const all = machine.provider
    .addresses()
    .filter(({ netdev, address }) => netdev !== 'lo' && !address.startsWith('fe80:'));
  const onPorts = all.filter(({ address }) => ports.some((port) => isOnPort(machine, address, port)));
  // Without IPoIB, InfiniBand is set up over any TCP network.
  const usable = onPorts.length === 0 && ports.some(({ kind }) => kind === 'infiniband') ? all : onPorts;
  return (usable.find(({ address }) => isIPv4(address)) ?? usable[0])?.address;
}

export function checkState(machine: Machine, info: PortInfo): HostFinding {
  const message = `${info.device} port ${info.port} (${info.kind}) is ${info.state}`;
  if (info.state === 'ACTIVE') return ok('port', message);
  if (info.state === 'INIT') return error('port', message, 'Start a subnet manager: `systemctl start opensm`.');
  const [netdev = 'INTERFACE'] = netdevsOf(machine, info);
  return error('port', message, `Run \`ip link set ${netdev} up\`, and check the cable.`);
}

/** Whether some RoCE port has a GID for the address. */
export function checkGid(machine: Machine, ports: PortInfo[], host: string): HostFinding {
  const entries = ports.flatMap((info) =>
    [...machine.provider.gids(info.device, info.port)].map((gid) => ({ ...info, ...gid })),
  );
  const matching = entries.filter(({ raw }) => gidOfAddress(host)?.equals(raw));
  const found = matching.find(({ roceVersion }) => roceVersion === 2) ?? matching[0];
  if (found) {
    const { device, port, index, roceVersion, netdev } = found;
    return ok('gid', `${host} is GID ${index} of ${device} port ${port} (RoCE v${roceVersion}, on ${netdev})`);
  }
  const netdev = netdevOf(machine, host);
  const others = new Set(entries.map(({ raw, device }) => `${formatGid(raw)} (${device})`));
  const fault = `no RoCE port has a GID for ${host}${netdev ? ` on ${netdev}` : ''}`;
  const message = `${fault}; the GIDs here are ${[...others].slice(0, 16).join(', ') || 'none'}`;
  if (!isContainerAddress(machine, netdev)) {
    const remedy = "Set the network to an address on the RDMA card's interface; `rdma link` shows which that is.";
    return error('gid', message, remedy);
  }
  return error(
    'container',
    `${message}. This looks like the address of a container or pod, which RDMA cannot use`,
    "Use the host's network (hostNetwork: true, or --network=host), or give the pod a macvlan or SR-IOV interface on the card.",
  );
}

/** A veth names its peer as its link. So does a VLAN its parent, which is then listed as a lower device. */
function isContainerAddress({ env, read, list }: Machine, netdev: string | undefined): boolean {
  if (netdev === undefined || netdev === 'lo') return false;
  const folder = `/sys/class/net/${netdev}`;
  const hasPeer = read(`${folder}/iflink`) !== read(`${folder}/ifindex`);
  if (hasPeer && !list(folder).some((name) => name.startsWith('lower_'))) return true;
  return env.KUBERNETES_SERVICE_HOST !== undefined;
}

export function checkMtu({ read }: Machine, { device, kind }: PortInfo, mtu: number, netdev?: string): HostFinding {
  const onInterface = netdev === undefined ? '' : `${netdev} has an MTU of ${read(`/sys/class/net/${netdev}/mtu`)}`;
  if (kind === 'iwarp') return ok('mtu', `${device} leaves segments to TCP${onInterface && `; ${onInterface}`}`);
  const message = `the RDMA MTU of ${device} is ${mtu}`;
  if (mtu === 4096 || kind === 'infiniband' || netdev === undefined) return ok('mtu', message);
  const remedy = `For 4096, run \`ip link set ${netdev} mtu 4200\`, once every switch port on the path allows that.`;
  return note('mtu', `${message}, since ${onInterface}`, remedy);
}

/** By default Linux answers ARP for an address on each interface of its subnet. RDMA works only through the right one. */
export function checkArp({ provider, read }: Machine, host: string): HostFinding[] {
  const own = provider.addresses().find(({ address }) => address === host && isIPv4(host));
  const subnet = own && parseRoutes(`${host}/${own.prefix}`)?.[0];
  const isOn = (netdev: string, option: string): boolean =>
    ['all', netdev].some((scope) => Number(read(`/proc/sys/net/ipv4/conf/${scope}/${option}`)) > 0);
  const answers = (netdev: string): boolean => !isOn(netdev, 'arp_ignore') && !isOn(netdev, 'arp_filter');
  const neighbours = provider.addresses().filter(({ address }) => subnet?.hasAddress(address));
  const other = neighbours.find(({ netdev }) => ![own?.netdev, 'lo'].includes(netdev) && answers(netdev));
  if (!other) return [];
  const message = `${other.netdev} is in the subnet of ${host} and answers ARP for it too, so peers may send its RDMA packets there`;
  return [warning('arp', message, 'Run `sysctl net.ipv4.conf.all.arp_ignore=1 net.ipv4.conf.all.arp_announce=2`.')];
}
