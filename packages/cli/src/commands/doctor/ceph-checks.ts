// What would stop Ceph's own daemons, with this file and on this host. It follows Ceph 16, and its reading of the file.
import {
  CephValues,
  cephRefusals,
  cephTransport,
  NETWORKS,
  type NetworkName,
  type Sources,
} from '@verbline/config/internal';
import { checkCephRdma } from './ceph-rdma-checks.js';
import { type HostFinding, ok, warning } from './finding.js';
import type { Machine } from './machine.js';

export interface CephReader {
  sources: Sources;
  /** This host's address on each network, where it is known. */
  addresses: Partial<Record<NetworkName, string>>;
}

/** A warning is something for which Ceph fails. All the readers have one file, and `basis` says what else was read. */
export function checkCeph(machine: Machine, readers: CephReader[], basis = ''): HostFinding[] {
  const file = readers[0]?.sources.file;
  if (file?.format === 'json')
    return [warning('ceph', `${file.path}:1: Ceph cannot read JSON`, 'Give it a ceph.conf.')];
  const findings = (file ? cephRefusals(file) : []).map(({ message, remedy }) => warning('ceph', message, remedy));
  let transport = 'TCP';
  for (const { sources, addresses } of readers) {
    const [values, daemon] = [new CephValues(sources), sources.identity?.type ?? 'client'];
    const onRdma: { key: string; address?: string }[] = [];
    // Only an OSD uses the cluster network.
    for (const network of daemon === 'osd' ? NETWORKS : (['public'] as const)) {
      const key = values.has(`ms_${network}_type`) ? `ms_${network}_type` : 'ms_type';
      const type = cephTransport(values.text(key) || 'async');
      const fault = type
        ? 'aborts Ceph, unless it was built with DPDK'
        : 'stops Ceph at its start, since it lacks the word async in lower case';
      const remedy = `Write async+posix or async+rdma. For verbline alone, name the key verbline_${key}.`;
      if (type === 'async+rdma') onRdma.push({ key, address: addresses[network] });
      else if (type !== 'async+posix')
        findings.push(warning('ceph', `${values.origin(key)}: ${key} = ${values.text(key)} ${fault}`, remedy));
    }
    if (!onRdma[0]) continue;
    transport = 'RDMA';
    const used = [...new Set(onRdma.flatMap(({ address }) => address ?? []))];
    findings.push(...checkCephRdma({ machine, values, daemon, addresses: used }, onRdma[0].key));
  }
  const distinct = [...new Map(findings.map((finding) => [finding.message, finding])).values()];
  if (distinct.some(({ status }) => status === 'warning')) return distinct;
  return [ok('ceph', `Ceph can read this, and would use ${transport}${basis}`), ...distinct];
}
