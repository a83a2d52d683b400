import { execFileSync } from 'node:child_process';
import { readdirSync, readlinkSync } from 'node:fs';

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

/** Waits for something that the kernel does in its own time and announces to nobody. */
export async function eventually(what, holds) {
  for (const deadline = Date.now() + 30_000; !holds(); await new Promise((resolve) => setTimeout(resolve, 20))) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
  }
}

export function untilGid(device, address) {
  const hex = Buffer.from(address.split('.').map(Number)).toString('hex');
  const command = `cat /sys/class/infiniband/${device}/ports/1/gids/? || true`;
  return eventually(`a GID for ${address}`, () => sh(command).includes(`ffff:${hex.slice(0, 4)}:${hex.slice(4)}`));
}
