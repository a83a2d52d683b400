// What the kernel, not verbline, says that a process and the devices hold.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { eventually } from './traffic.js';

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
export function holdings(pid = 'self') {
  const devices = JSON.parse(shell('rdma -j res show'));
  const counts = ['qp', 'cq', 'mr', 'cm_id'].map((kind) => [kind, devices.reduce((sum, one) => sum + one[kind], 0)]);
  return {
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    pinned: pinnedBytes(pid),
    ...Object.fromEntries(counts),
  };
}

/**
 * How much more of each kind is held than `before`: `{}` as soon as nothing is, or else what is when patience ends.
 * Less does not count, since `before` may have caught something on its way out.
 */
export function leftSince(before, pid) {
  const excess = () => {
    const now = holdings(pid);
    const grown = Object.keys(before).filter((kind) => now[kind] > before[kind]);
    return Object.fromEntries(grown.map((kind) => [kind, now[kind] - before[kind]]));
  };
  return eventually(excess, (left) => Object.keys(left).length === 0);
}

/** How often a SEND on rxe found no receive waiting. */
export function rnrCount() {
  const read = (name) => Number(readFileSync(`/sys/class/infiniband/rxe0/ports/1/hw_counters/${name}`, 'utf8'));
  return read('rcvd_rnr_err') + read('send_rnr_err') + read('retry_rnr_exceeded_err');
}
