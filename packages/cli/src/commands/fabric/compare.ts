// What must agree across hosts.
import type { NetworkName } from '@verbline/config/internal';
import { type FabricFinding, listOf } from './report.js';

const REMEDIES: Record<string, string> = {
  ms_type: 'Set ms_type, or ms_public_type and ms_cluster_type, alike on every host.',
  MTU: 'Run `ip link set INTERFACE mtu SIZE` with one size everywhere, and allow it on the switch ports.',
  'RDMA MTU': "It follows the interface's MTU on RoCE, and the subnet manager's on InfiniBand.",
  'RoCE version': 'Remove ms_async_rdma_gid_idx and ms_async_rdma_roce_ver, or check them with `verbline devices`.',
  DSCP: 'Set ms_async_rdma_dscp alike, to the class for which the switches have PFC.',
  'locked-memory limit': 'Set LimitMEMLOCK, or `ulimit -l`, alike on every host.',
  'verbline version': 'Install the same version everywhere.',
  'backends in use': 'Run `verbline doctor` where one is missing.',
  'link layer': "Check the port's mode, and that the network's address is on the intended card.",
};

/** The hosts for each value, the most common first. In a tie, the value of the earliest host. */
export function groupByValue(values: [host: string, value: string][]): [value: string, hosts: string[]][] {
  const groups = new Map<string, string[]>();
  for (const [host, value] of values) groups.set(value, [...(groups.get(value) ?? []), host]);
  return [...groups].sort(([, one], [, other]) => other.length - one.length);
}

/** A finding for each fact whose value differs. A host that lacks a fact is not compared. */
export function compareFacts<Host extends { name: string }>(
  members: Host[],
  factsOf: (member: Host) => Record<string, string>,
  network?: NetworkName,
): FabricFinding[] {
  const findings = new Map<string, FabricFinding>();
  for (const name of new Set(members.map(factsOf).flatMap(Object.keys))) {
    const having = members.filter((member) => Object.hasOwn(factsOf(member), name));
    const [usual, ...odd] = groupByValue(having.map((member) => [member.name, factsOf(member)[name] as string]));
    const hosts = odd.flatMap(([, members]) => members);
    if (!usual || hosts.length === 0) continue;
    if (name === 'RDMA MTU' && String(findings.get('MTU')?.hosts) === String(hosts)) continue;
    const [first, ...rest] = [...odd, usual].map(([value, members]) => `${value} on ${listOf(members)}`);
    const remedy = Object.hasOwn(REMEDIES, name) ? (REMEDIES[name] as string) : 'Set it alike on every host.';
    const message = `${name} is ${first}, but ${rest.join(', and ')}`;
    const scope = hosts.length === 1 ? 'host' : 'split';
    findings.set(name, { kind: 'mismatch', scope, network, hosts, message, remedy });
  }
  return [...findings.values()];
}
