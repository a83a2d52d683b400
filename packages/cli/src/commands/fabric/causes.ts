// From bad links to the fewest causes that explain them.
import type { NetworkName } from '@verbline/config/internal';
import { type FabricFinding, type Fault, type Link, listOf } from './report.js';

/** A host is the cause if this share of its links in one direction is bad. Loss is random, so some may pass. */
const MOST = 0.6;
/** A link that is this many times faster than the opposite direction is held back only by its acknowledgements. */
const FAR_FASTER = 4;

/** Worst first. */
const REMEDIES: Record<Fault, string> = {
  corrupt: 'Stop using this path. Check memory and firmware, and replace the card or the switch that they share.',
  unreachable: 'Check the cable, VLAN, routes and firewall, and run `verbline doctor` there.',
  mtu: "Set the MTU of every switch port on the path to the hosts' MTU or more. If it is, look for heavy loss.",
  stall: 'Look for heavy loss or a flapping port, with `verbline counters --watch` and on the switch.',
  fallback: 'Run `verbline ping` with the first ms_type alone to see why it fails.',
  loss: "Reseat or replace the cable and the optics, and read the switch port's error and drop counters. A rate limit can drop packets too.",
  slow: 'Check the link speed with `ethtool` or `ibstat`, the PCIe width, the CPU load, and any limit in `tc qdisc` or on the switch.',
  latency: 'Check the route, the load on the path, and the power saving of the CPU.',
  limit: 'Compare with the matrix: if all links are alike, the limit is beyond this fabric.',
};

const OF_A_PAIR = 'Look at the path that only these two use, such as one member of a bond or trunk. ';
const WHERE: Partial<Record<FabricFinding['scope'], string>> = {
  split: 'Look at the links between the switches of the two groups. ',
  pair: OF_A_PAIR,
  link: OF_A_PAIR,
};

interface Cause {
  scope: FabricFinding['scope'];
  hosts: string[];
  subject: string;
  /** The links that it could affect, bad or not. */
  links: Link[];
}

const isBad = ({ fault }: Link): boolean => fault !== undefined;

/** `portOf` names a host's port, such as `mlx5_0 port 1`. */
export function findCauses(
  network: NetworkName,
  all: readonly Link[],
  portOf: (host: string) => string,
): FabricFinding[] {
  const findings: FabricFinding[] = [];
  let links = [...all];
  while (links.some(isBad)) {
    const cause = wholeNetwork(links, all) ?? split(links) ?? worstHost(links, network, portOf) ?? firstPair(links);
    findings.push(toFinding(network, cause));
    const explained = new Set(cause.links);
    links = links.filter((link) => !explained.has(link));
  }
  return findings;
}

function hostsOf(links: readonly Link[]): string[] {
  return [...new Set(links.flatMap(({ from, to }) => [from, to]))];
}

function wholeNetwork(links: Link[], all: readonly Link[]): Cause | undefined {
  const hosts = hostsOf(links);
  if (hosts.length < 3 || !links.every(isBad)) return undefined;
  const subject = links.length === all.length ? 'every link' : 'every other link';
  return { scope: 'network', hosts, subject, links };
}

/** Groups within which pairs work, and between which none does. A group of one is a host at fault. */
function split(links: Link[]): Cause | undefined {
  const groups = new Map(hostsOf(links).map((host) => [host, new Set([host])]));
  const bad = new Set(links.filter(isBad).flatMap(({ from, to }) => [`${from} ${to}`, `${to} ${from}`]));
  for (const { from, to } of links) {
    const [one, other] = [groups.get(from), groups.get(to)] as [Set<string>, Set<string>];
    if (one === other || bad.has(`${from} ${to}`)) continue;
    for (const host of other) groups.set(host, one.add(host));
  }
  const [small, ...others] = [...new Set(groups.values())]
    .filter(({ size }) => size > 1)
    .sort((a, b) => a.size - b.size);
  if (!small || others.length === 0) return undefined;
  const rest = new Set(others.flatMap((group) => [...group]));
  const across = links.filter(({ from, to }) => (small.has(from) && rest.has(to)) || (small.has(to) && rest.has(from)));
  if (!across.some(isBad)) return undefined;
  const subject = `the hosts are split in two groups, between ${listOf([...small])} and ${listOf([...rest])}`;
  return { scope: 'split', hosts: [...small], subject, links: across };
}

function worstHost(links: Link[], network: NetworkName, portOf: (host: string) => string): Cause | undefined {
  const byHost = new Map(hostsOf(links).map((host) => [host, { out: [] as Link[], into: [] as Link[] }]));
  for (const link of links) {
    byHost.get(link.from)?.out.push(link);
    byHost.get(link.to)?.into.push(link);
  }
  const count = (some: Link[]): number => some.filter(isBad).length;
  const isMostlyBad = (some: Link[]): boolean => count(some) >= Math.max(2, some.length * MOST);
  const causes = [...byHost].flatMap(([host, { out, into }]): Cause[] => {
    const sends = isMostlyBad(out.filter((link) => !waitsForAcknowledgements(link, into)));
    const receives = isMostlyBad(into.filter((link) => !waitsForAcknowledgements(link, out)));
    const [hosts, port] = [[host], `${host}'s ${network} port, ${portOf(host)}`];
    if (sends === receives) return sends ? [{ scope: 'host', hosts, subject: port, links: [...out, ...into] }] : [];
    const [scope, main, back] = sends ? (['send', out, into] as const) : (['receive', into, out] as const);
    // Lost or late acknowledgements spoil a few links in the other direction too, and those need no cause of their own.
    return [{ scope, hosts, subject: `${port}, when it ${scope}s`, links: [...main, ...alike(back, main)] }];
  });
  return causes.sort((one, other) => count(other.links) - count(one.links))[0];
}

/** The bad ones among `links`, if the fault in `main` could have caused them. */
function alike(links: Link[], main: Link[]): Link[] {
  const losesPackets = main.some(({ fault }) => fault === 'loss' || fault === 'stall');
  return links.filter((link) => (losesPackets ? isBad(link) : waitsForAcknowledgements(link, main)));
}

/** Whether `link` is slow or late, and its opposite among `opposites` is far slower still. */
function waitsForAcknowledgements(link: Link, opposites: Link[]): boolean {
  if (link.fault !== 'slow' && link.fault !== 'latency') return false;
  const back = opposites.find(({ from, to }) => from === link.to && to === link.from);
  return back?.fault === 'slow' && (back.megabytesPerSecond ?? Infinity) * FAR_FASTER < (link.megabytesPerSecond ?? 0);
}

function firstPair(links: Link[]): Cause {
  const { from, to } = links.find(isBad) as Link;
  const both = links.filter((link) => isBad(link) && [from, to].includes(link.from) && [from, to].includes(link.to));
  const [scope, subject] =
    both.length > 1 ? (['pair', `between ${from} and ${to}`] as const) : (['link', `from ${from} to ${to}`] as const);
  return { scope, hosts: [from, to], subject, links: both };
}

function toFinding(network: NetworkName, { scope, hosts, subject, links }: Cause): FabricFinding {
  const bad = links.filter(isBad);
  const kinds = Object.keys(REMEDIES)
    .map((fault) => bad.filter((link) => link.fault === fault))
    .filter(({ length }) => length > 0);
  // Loss explains the stalls and failed dials beside it, but nothing excuses changed bytes.
  const main =
    kinds.find(([link]) => link?.fault === 'corrupt' || link?.fault === 'loss') ??
    kinds.toSorted((a, b) => b.length - a.length)[0];
  const example = main?.[0] as Link;
  const kind = example.fault as Fault;
  const extent = ` (${bad.length} of ${links.length} links; these figures are from ${example.from} to ${example.to})`;
  const message = `${subject}: ${example.symptom}${links.length > 1 ? extent : ''}`;
  return { kind, scope, network, hosts, message, remedy: `${WHERE[scope] ?? ''}${REMEDIES[kind]}` };
}
