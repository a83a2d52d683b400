// A sound fabric whose hosts are named as real sites name them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { sh } from '../config/lab-support.js';
import { bin, scratch, start } from './processes.js';

const numbers = [1, 2];
const nameOf = (n) => `worker.${n}.site.invalid`;
// The guest has one host name for all, whose first label fits every entry.
sh('echo worker > /proc/sys/kernel/hostname');
sh('ip netns add host1; ip netns add host2; ip link add eth1 netns host1 type veth peer eth2 netns host2');
for (const n of numbers) {
  for (const address of [`203.0.113.${n}/24`, `203.0.113.10${n}/24`, `2001:db8::${n}/64 nodad`]) {
    sh(`ip -n host${n} address add dev eth${n} ${address}`);
  }
  sh(`ip -n host${n} link set eth${n} up; ip -n host${n} link set lo up`);
}

async function check(addressesOf, flagsOf = () => []) {
  const ends = numbers.map((self) => {
    const hosts = join(scratch(), 'hosts');
    writeFileSync(hosts, numbers.flatMap((n) => addressesOf(n, self).map((each) => `${each} ${nameOf(n)}\n`)).join(''));
    const named = ['sh', '-c', 'mount --bind $0 /etc/hosts && exec "$@"', hosts];
    const args = ['fabric', '--hosts', nameOf('[1-2]'), '--duration=0.02', '--json', ...flagsOf(self)];
    return start('ip', ['netns', 'exec', `host${self}`, ...named, process.execPath, bin, ...args]).ended;
  });
  const [{ stdout, stderr }] = await Promise.all(ends);
  if (stdout === '') throw new Error(stderr);
  const { findings, networks } = JSON.parse(stdout);
  const faults = findings.filter(({ kind }) => !['slow', 'latency', 'loss'].includes(kind));
  return { faults, addresses: networks[0].ports.map(({ address }) => address) };
}

await t.test('its own name is loopback to each, and the others know it by its second address', async (t) => {
  t.strictSame(await check((n, self) => [n === self ? '127.0.1.1' : `203.0.113.10${n}`]), {
    faults: [],
    addresses: ['203.0.113.101', '203.0.113.102'],
  });
});

await t.test('each name has both families, and a configured loopback address blames no port', async (t) => {
  const both = (n) => [`2001:db8::${n}`, `203.0.113.${n}`];
  const { faults } = await check(both, (self) => (self === 2 ? ['--cluster-addr=127.0.0.1'] : []));
  t.match(faults, { length: 1, 0: { kind: 'setup', network: 'cluster', hosts: [nameOf(2)], message: /loopback/ } });
});
