import { isFaultCounter, risenCounters } from '@verbline/core/api/port-counters';
import type { PortStats } from '@verbline/core/api/stats';
import { formatBytes } from '@verbline/core/util/text';
import { type HostFinding, note, ok, warning } from './finding.js';
import type { Machine } from './machine.js';

const ENOUGH_TO_LOCK = 8 * 1024 * 1024;
export const RAISE_LOCK_LIMIT =
  'Run `ulimit -l unlimited`; under systemd set LimitMEMLOCK=infinity, and for Docker pass --ulimit memlock=-1.';

export function checkLockLimit({ provider, read }: Machine): HostFinding {
  const limit = provider.lockLimit();
  const own = Number(/^Max locked memory\s+(\d+)/m.exec(read('/proc/self/limits') ?? '')?.[1] ?? Infinity);
  if (limit < ENOUGH_TO_LOCK) {
    const message = `the locked-memory limit is ${formatBytes(limit)}, below the 8 MiB that the defaults are made for`;
    return warning('memlock', message, RAISE_LOCK_LIMIT);
  }
  if (own < ENOUGH_TO_LOCK) {
    const message = `root may lock any amount of memory, but after a change of user the limit is ${formatBytes(own)}`;
    return note('memlock', message, RAISE_LOCK_LIMIT);
  }
  return ok('memlock', `the locked-memory limit is ${formatBytes(limit)}`);
}

/** The setting is the whole traffic-class byte. A DSCP has six bits, so a value below 64 is likely one left unshifted. */
export function checkTrafficClass(trafficClass: number): HostFinding {
  const meaning = `ms_async_rdma_dscp = ${trafficClass} marks packets with DSCP ${trafficClass >> 2}`;
  if (trafficClass === 0 || trafficClass >= 64) return ok('dscp', meaning);
  return warning(
    'dscp',
    `${meaning}: the setting is the whole traffic-class byte, and this value looks unshifted`,
    `For DSCP ${trafficClass}, set ms_async_rdma_dscp = ${trafficClass << 2}.`,
  );
}

export function checkFlowControl({ run }: Machine, netdev: string, trafficClass: number): HostFinding {
  // How cards and switches map a DSCP to a priority unless they are told otherwise.
  const priority = trafficClass >> 5;
  const states = /prio-pfc (.*)/.exec(run('dcb', 'pfc', 'show', 'dev', netdev) ?? '')?.[1];
  if (states === undefined) return note('pfc', `the PFC state of ${netdev} cannot be read with \`dcb pfc show\``);
  const subject = `PFC for priority ${priority} (DSCP ${trafficClass >> 2}) on ${netdev}`;
  if (states.includes(`${priority}:on`)) return ok('pfc', `${subject} is on`);
  return warning(
    'pfc',
    `${subject} is off, so congestion drops RoCE packets`,
    `Run \`dcb pfc set dev ${netdev} prio-pfc ${priority}:on\` and match it on the switches, unless the fabric is lossy by design.`,
  );
}

export function checkCounters(before: PortStats, after: PortStats): HostFinding {
  const { device, port, counters } = after;
  if (!Object.keys(counters).some(isFaultCounter)) return ok('counters', `${device} keeps no error counters`);
  const rising = risenCounters([before], [after]).filter(({ isError }) => isError);
  if (rising.length === 0) return ok('counters', `no error counter of ${device} port ${port} is rising`);
  const steps = rising.map(({ counter, rise }) => `${counter} +${rise}`);
  return warning(
    'counters',
    `error counters of ${device} port ${port} are rising: ${steps.join(', ')}`,
    `Watch \`rdma statistic show link ${device}/${port}\`, and check the cable, and the MTU and PFC along the path.`,
  );
}

export function checkPortMapper({ provider, list, read }: Machine, device: string): HostFinding {
  if (provider.driverOf(device) === 'siw')
    return ok('iwpmd', `${device} uses the kernel's own TCP ports, and needs no iwpmd`);
  if (list('/proc').some((pid) => /^\d+$/.test(pid) && read(`/proc/${pid}/comm`) === 'iwpmd'))
    return ok('iwpmd', 'iwpmd is running, and moves ports, so every peer needs it too, with UDP port 3935 open');
  const remedy =
    'Run `systemctl start iwpmd` on this host and on its peers, or on none. It is in the package rdma-core.';
  return warning('iwpmd', `no iwpmd is to be seen, so ${device} and the kernel may both claim one TCP port`, remedy);
}
