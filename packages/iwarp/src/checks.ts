// The doctor's checks that only iWARP needs.

interface Host {
  isSoftwareDevice(device: string): boolean;
  list(folder: string): string[];
  read(path: string): string | undefined;
}

export interface CheckResult {
  check: string;
  status: 'ok' | 'warning';
  message: string;
  remedy?: string;
}

export function checkPortMapper({ isSoftwareDevice, list, read }: Host, device: string): CheckResult {
  const ok = (message: string): CheckResult => ({ check: 'iwpmd', status: 'ok', message });
  if (isSoftwareDevice(device)) return ok(`${device} uses the kernel's own TCP ports, and needs no iwpmd`);
  if (list('/proc').some((pid) => /^\d+$/.test(pid) && read(`/proc/${pid}/comm`) === 'iwpmd'))
    return ok('iwpmd is running, and moves ports, so every peer needs it too, with UDP port 3935 open');
  return {
    check: 'iwpmd',
    status: 'warning',
    message: `no iwpmd is to be seen, so ${device} and the kernel may both claim one TCP port`,
    remedy: 'Run `systemctl start iwpmd` on this host and on its peers, or on none. It is in the package rdma-core.',
  };
}
