import { isIP } from 'node:net';
import { parseAddressVectors } from '@verbline/config/internal';
import { DEFAULT_MS_TYPE } from '@verbline/core/backend/ms-type';
import { type SettingSpec, spec } from '@verbline/core/backend/setting-spec';
import { transportSpecs } from '@verbline/core/transport/open-backend';
import { parseRoutes, parseSubnets } from './routes.js';

/** Makes settings whose text has one form, and is empty by default. */
function textOfForm(allowed: string, parse: (text: string) => unknown) {
  const accepts = (text: string): boolean => Boolean(parse(text));
  return (description: string) => spec.text({ default: '', description }, { allowed, accepts });
}

const subnets = textOfForm('a list of subnets, such as 192.0.2.0/24', parseSubnets);
const routes = textOfForm(
  'a list of subnets or addresses with optional ports, such as 192.0.2.0/24:8000 or [2001:db8::/64]:80-89',
  parseRoutes,
);
const address = textOfForm('an IP address, with or without a port', (text) => {
  const [vector, another] = parseAddressVectors(text) ?? [];
  // Ceph prints an address that is not set as a dash.
  return text === '-' || (!another && vector?.every(({ host }) => isIP(host)));
});

function interfaces(network: string) {
  return spec.text({ default: '', description: `Interfaces to which the choice within ${network} is limited.` });
}

function port(fallback: number, description: string) {
  return spec.integer({ default: fallback, min: 1, max: 65535, description });
}

const msType: SettingSpec<string> = {
  default: DEFAULT_MS_TYPE,
  description:
    'The transport: async+posix, async+shm, async+rdma, async+iwarp, or a list of these. The preload has a default of its own.',
  allowed: 'a backend, or a list of backends by preference',
  read(input) {
    if (typeof input !== 'string') return undefined;
    return input.replace(/[^,+]+/g, (word) => word.trim().toLowerCase()) || DEFAULT_MS_TYPE;
  },
};

/** What chooses a transport and holds for any backend. Each also has a form for one network. */
export const choiceSpecs = {
  ms_type: msType,
  ms_fallback_network: subnets('Where the members of a list after the first listen. By default, beside the first.'),
  ...transportSpecs,
};

/** Where a stack's networks listen. */
export const addressSpecs = {
  public_network: subnets("The public network listens on this host's address in the first of these that has one."),
  public_network_interface: interfaces('public_network'),
  public_addr: address("The public network's address, which beats public_network."),
  public_addrv: address('As public_addr, which it beats. Of a vector, the v2 entry is used.'),
  public_bind_addr: address('Where the public network binds, while it announces its public address.'),
  cluster_network: subnets(
    "As public_network. With no address of its own, the cluster network takes the public one's.",
  ),
  cluster_network_interface: interfaces('cluster_network'),
  cluster_addr: address("The cluster network's address, which beats cluster_network."),
  ms_routes: routes('What verbline/register sends through the public network.'),
  ms_cluster_routes: routes('What it sends through the cluster network.'),
};

/** How a stack's networks bind. Each also has a form for one network. */
export const bindSpecs = {
  ms_bind_port_min: port(6800, 'The first port to try when none is given.'),
  ms_bind_port_max: port(7300, 'The last port to try.'),
  ms_bind_ipv4: spec.boolean({ default: true, description: 'Whether an IPv4 address may be chosen.' }),
  ms_bind_ipv6: spec.boolean({
    default: false,
    isAutomatic: true,
    description: 'Whether an IPv6 address may be chosen. Left unset, one is chosen where no IPv4 address matches.',
  }),
  ms_bind_prefer_ipv4: spec.boolean({ default: false, description: 'Chooses IPv4 where both are allowed.' }),
  ms_bind_retry_count: spec.integer({
    default: 1,
    min: 1,
    max: 1000,
    description: 'Attempts to bind, while the port is taken or the address is not there yet.',
  }),
  ms_bind_retry_delay: spec.number({ default: 5, max: 3600, description: 'Seconds between those attempts.' }),
  ms_bind_before_connect: spec.boolean({ default: false, description: "Dials from the network's own address." }),
};
