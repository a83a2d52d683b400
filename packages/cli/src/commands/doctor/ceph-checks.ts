// What would stop Ceph's own daemons, with this file and on this host. It follows Ceph 16, and its reading of the file.
import { CephValues, cephRefusals, cephTransport, type NetworkName, type Sources } from '@verbline/config/internal';
import { checkCephRdma } from './ceph-rdma-checks.js';
import { type Finding, ok, warning } from './finding.js';
import type { Machine } from './machine.js';

/** A warning is something for which Ceph fails. `addresses` has this host's address on each network, where known. */
export function checkCeph(
  machine: Machine,
  sources: Sources,
  addresses: Partial<Record<NetworkName, string>>,
): Finding[] {
  const { file, identity } = sources;
  if (file?.format === 'json')
    return [warning('ceph', `${file.path}:1: Ceph cannot read JSON`, 'Give it a ceph.conf.')];
  const findings = (file ? cephRefusals(file) : []).map(({ line, message, remedy }) =>
    warning('ceph', `${file?.path}:${line}: ${message}`, remedy),
  );
  const values = new CephValues(sources);
  // Only an OSD uses the cluster network. A name that is no daemon's stands for the whole file.
  const isPublicOnly = ['mon', 'mgr', 'mds'].includes(identity?.type ?? '');
  const onRdma = new Map<NetworkName, string>();
  for (const network of isPublicOnly ? (['public'] as const) : (['public', 'cluster'] as const)) {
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
    findings.push(...checkCephRdma(machine, values, typeKey, [...new Set(used)]));
  }
  const distinct = [...new Map(findings.map((finding) => [finding.message, finding])).values()];
  if (distinct.some(({ status }) => status === 'warning')) return distinct;
  return [ok('ceph', `Ceph can read this, and would run on ${typeKey ? 'RDMA' : 'TCP'}`), ...distinct];
}
