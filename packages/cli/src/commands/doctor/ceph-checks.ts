// What would stop Ceph's own daemons, with this file and on this host. It follows Ceph 16, and its reading of the file.
import { CephValues, cephRefusals, cephTransport, NETWORKS, type NetworkName } from '@verbline/config/internal';
import { checkCephRdma } from './ceph-rdma-checks.js';
import type { CephReader } from './ceph-readers.js';
import { type Finding, ok, warning } from './finding.js';
import type { Machine } from './machine.js';

/** A warning is something for which Ceph fails. All the readers have one file. */
export function checkCeph(machine: Machine, readers: CephReader[]): Finding[] {
  const file = readers[0]?.sources.file;
  if (file?.format === 'json')
    return [warning('ceph', `${file.path}:1: Ceph cannot read JSON`, 'Give it a ceph.conf.')];
  const results = readers.map((reader) => checkReader(machine, reader));
  const findings = [
    ...(file ? cephRefusals(file) : []).map(({ line, message, remedy }) =>
      warning('ceph', `${file?.path}:${line}: ${message}`, remedy),
    ),
    ...results.flatMap((result) => result.findings),
  ];
  const distinct = [...new Map(findings.map((finding) => [finding.message, finding])).values()];
  if (distinct.some(({ status }) => status === 'warning')) return distinct;
  const transport = results.some(({ usesRdma }) => usesRdma) ? 'RDMA' : 'TCP';
  return [ok('ceph', `Ceph can read this, and would use ${transport}`), ...distinct];
}

function checkReader(machine: Machine, { sources, addresses }: CephReader): { findings: Finding[]; usesRdma: boolean } {
  const values = new CephValues(sources);
  const type = sources.identity?.type ?? 'client';
  const findings: Finding[] = [];
  const onRdma = new Map<NetworkName, string>();
  // Only an OSD uses the cluster network.
  for (const network of type === 'osd' ? NETWORKS : (['public'] as const)) {
    const key = values.has(`ms_${network}_type`) ? `ms_${network}_type` : 'ms_type';
    const transport = values.has(key) ? cephTransport(values.text(key)) : 'async+posix';
    const setting = `${values.origin(key)}: ${key} = ${values.text(key)}`;
    if (transport === 'async+rdma') onRdma.set(network, key);
    else if (transport === undefined) {
      const remedy = `Write async+posix or async+rdma. For verbline alone, name the key verbline_${key}.`;
      findings.push(
        warning('ceph', `${setting} stops Ceph at its start, since it lacks the word async in lower case`, remedy),
      );
    } else if (transport === 'async+dpdk') {
      findings.push(
        warning('ceph', `${setting} aborts Ceph, unless it was built with DPDK`, 'Write async+posix or async+rdma.'),
      );
    }
  }
  const [typeKey] = onRdma.values();
  if (typeKey) {
    const used = [...onRdma.keys()].flatMap((network) => addresses[network] ?? []);
    findings.push(...checkCephRdma(machine, values, { typeKey, daemon: type, addresses: [...new Set(used)] }));
  }
  return { findings, usesRdma: typeKey !== undefined };
}
