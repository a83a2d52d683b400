import { execFileSync } from 'node:child_process';
import { readdirSync, readlinkSync } from 'node:fs';
import { eventually } from '../wait.js';

export function sh(command) {
  return execFileSync('bash', ['-ec', command], { encoding: 'utf8' });
}

/** What this process's descriptors are open on. */
export function descriptors() {
  return readdirSync('/proc/self/fd').flatMap((fd) => {
    try {
      return readlinkSync(`/proc/self/fd/${fd}`);
    } catch {
      return []; // the descriptor of the listing itself
    }
  });
}

export const openDevices = () => descriptors().filter((path) => path.startsWith('/dev/infiniband/uverbs'));

export function untilGid(device, address) {
  const hex = Buffer.from(address.split('.').map(Number)).toString('hex');
  const command = `cat /sys/class/infiniband/${device}/ports/1/gids/? || true`;
  return eventually(() => sh(command).includes(`ffff:${hex.slice(0, 4)}:${hex.slice(4)}`), `a GID for ${address}`);
}
