// A daemon runs under its systemd unit's limits, and not under those of the shell in which doctor runs.
import { formatBytes } from '@verbline/core/util/text';
import { type HostFinding, warning } from './finding.js';
import type { Machine } from './machine.js';

/** For the loaded units of one type of daemon, each of which must pin `pinned` bytes. */
export function checkCephUnits({ run }: Pick<Machine, 'run'>, daemon: string, pinned: number): HostFinding[] {
  const shown = run('systemctl', 'show', `ceph-${daemon}@*`, '--property=Id,LimitMEMLOCK,PrivateDevices') ?? '';
  const units = shown
    .split('\n\n')
    .map((block): Record<string, string> => Object.fromEntries(block.split('\n').map((line) => line.split('='))));
  const edit = (line: string): string =>
    `Run \`systemctl edit ceph-${daemon}@.service\`, and add ${line} under [Service].`;
  const findings: HostFinding[] = [];
  const hidden = units.find(({ PrivateDevices }) => PrivateDevices === 'yes');
  if (hidden) {
    const message = `${hidden.Id}: Ceph aborts at its start, since PrivateDevices=yes hides the RDMA devices`;
    findings.push(warning('ceph', message, edit('PrivateDevices=no')));
  }
  const limited = units.find(({ LimitMEMLOCK }) => Number(LimitMEMLOCK) <= pinned);
  if (limited) {
    const limit = formatBytes(Number(limited.LimitMEMLOCK));
    const message = `${limited.Id}: Ceph aborts or hangs at its start, since it pins at least ${formatBytes(pinned)} and LimitMEMLOCK is ${limit}`;
    findings.push(warning('ceph', message, edit('LimitMEMLOCK=infinity')));
  }
  return findings;
}
