import type { RdmaTransportStats, TransportStats } from '@verbline/core';

const COUNTS = ['connections', 'accepted', 'dialled', 'bytesRead', 'bytesWritten'] as const;
const OF_THE_PROCESS = ['pinnedBytes', 'pinnedLimit'];

/** What the members of a list add up to. */
export function sumStats(members: TransportStats[]): Pick<TransportStats, (typeof COUNTS)[number] | 'ports' | 'rdma'> {
  const totals = { connections: 0, accepted: 0, dialled: 0, bytesRead: 0, bytesWritten: 0 };
  for (const member of members) for (const count of COUNTS) totals[count] += member[count];
  const rdma = members.flatMap((member) => member.rdma ?? []);
  return {
    ...totals,
    ports: members.flatMap(({ ports }) => ports),
    ...(rdma.length > 0 && { rdma: rdma.reduce(add) }),
  };
}

function add(one: RdmaTransportStats, other: RdmaTransportStats): RdmaTransportStats {
  const sum = { ...one };
  for (const key of Object.keys(sum) as (keyof RdmaTransportStats)[]) {
    const both = [one[key] ?? 0, other[key] ?? 0] as const;
    sum[key] = OF_THE_PROCESS.includes(key) ? Math.max(...both) : both[0] + both[1];
  }
  return sum;
}
