import { readText, tryRead } from './sysfs.js';

const CAP_IPC_LOCK = 1n << 14n;

function holdsLockCapability(): boolean {
  const effective = /^CapEff:\s*([0-9a-f]+)/m.exec(readText('/proc/self/status') ?? '')?.[1] ?? '0';
  // Within a user namespace the capability is shown, but lifts no limit.
  const users = readText('/proc/self/uid_map');
  const inFirstNamespace = users === undefined || /^0\s+0\s+4294967295$/.test(users);
  return inFirstNamespace && (BigInt(`0x${effective}`) & CAP_IPC_LOCK) !== 0n;
}

let lastRead: number | undefined;

/** Statistics need it too, and must not fail for want of a descriptor. */
export function readLockLimit(): number {
  lastRead = lastRead === undefined ? readLimit() : (tryRead(readLimit) ?? lastRead);
  return lastRead;
}

function readLimit(): number {
  const soft = /^Max locked memory\s+(\d+)/m.exec(readText('/proc/self/limits') ?? '')?.[1];
  return soft === undefined || holdsLockCapability() ? Number.POSITIVE_INFINITY : Number(soft);
}
