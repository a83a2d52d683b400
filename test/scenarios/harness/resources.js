// The resources of a process and of the devices, as the kernel counts them.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { eventually } from '../../wait.js';

/** Runs a command of the guest's, such as `ip link set roce0 down`, and gives what it printed. */
export function shell(line) {
  const [command, ...args] = line.split(' ');
  return execFileSync(command, args, { encoding: 'utf8' });
}

/** The entries of `rdma res show`, such as those of kind `qp`, that belong to a process. */
export function resourcesOf(pid, kind) {
  return JSON.parse(shell(`rdma -j res show ${kind}`))
    .flat()
    .filter((entry) => entry.pid === pid);
}

export function pinnedBytes(pid = 'self') {
  return 1024 * Number(/^VmPin:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
}

/** One process's descriptors and pinned memory, and the queues, registrations and ids of every process. */
export function resourceCounts(pid = 'self') {
  const devices = JSON.parse(shell('rdma -j res show'));
  const counts = ['qp', 'cq', 'mr', 'cm_id'].map((kind) => [kind, devices.reduce((sum, one) => sum + one[kind], 0)]);
  return {
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    pinned: pinnedBytes(pid),
    ...Object.fromEntries(counts),
  };
}

/**
 * Gives `{}` as soon as no count is above `before`, or else the excess of each kind at the deadline.
 * A lower count is fine, since `before` may include something that was being released.
 */
export async function leftSince(before, pid) {
  let excess;
  const isClean = () => {
    const now = resourceCounts(pid);
    excess = Object.keys(before).flatMap((kind) =>
      now[kind] > before[kind] ? [[kind, now[kind] - before[kind]]] : [],
    );
    return excess.length === 0;
  };
  await eventually(isClean).catch((error) => error.code === 'WAIT_EXPIRED' || Promise.reject(error));
  return Object.fromEntries(excess);
}

/**
 * Asserts that no SEND on rxe found its receiver not ready, which a retry could hide from the transfer.
 * siw has no such counter and no retry: it ends the connection, which the test's own transfer reports.
 */
export function checkNoRnr(t, { device }) {
  if (device !== 'rxe0') return;
  const names = ['rcvd_rnr_err', 'send_rnr_err', 'retry_rnr_exceeded_err'];
  const read = (name) => Number(readFileSync(`/sys/class/infiniband/${device}/ports/1/hw_counters/${name}`, 'utf8'));
  t.strictSame(names.map(read), [0, 0, 0], 'no SEND found its receive missing');
}
