// Every system call in User-Mode Linux is a hand-over between two host processes, which is far cheaper on one CPU.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';

/** @returns {number[]} */
function allowedCpus() {
  const list = /^Cpus_allowed_list:\s*(\S+)/m.exec(readFileSync('/proc/self/status', 'utf8'))?.[1] ?? '';
  return list.split(',').flatMap((range) => {
    const [first, last = first] = range.split('-').map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
}

/**
 * Claims a CPU that no other guest has. The claim is an abstract socket, so it ends with this process however that ends.
 * @returns {Promise<{ prefix: string[], release: () => void }>} `prefix` is empty if all are taken.
 */
export async function claimCpu() {
  for (const cpu of allowedCpus().reverse()) {
    const claim = createServer((socket) => socket.destroy()).unref();
    try {
      await once(claim.listen(`\0verbline-lab-cpu-${cpu}`), 'listening');
      return { prefix: ['taskset', '--cpu-list', String(cpu)], release: () => claim.close() };
    } catch (error) {
      if (error.code !== 'EADDRINUSE') throw error;
    }
  }
  return { prefix: [], release() {} };
}

let [shared, sharers] = [undefined, 0];

/**
 * One claim for all of this process's guests that ask for it, which ends with the last of them.
 * @returns {ReturnType<typeof claimCpu>}
 */
export async function shareCpu() {
  if (sharers++ === 0) shared = claimCpu();
  const { prefix, release } = await shared;
  return { prefix, release: () => void (--sharers === 0 && release()) };
}
