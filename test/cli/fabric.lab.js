// One fault at a time, each of which must be named. By default each backend gets one fault.
// The arguments, if any, are a part of a backend's name and a part of a test's.
import t from 'tap';
import { buildFabric } from './fabric-lab.js';

const isFull = process.env.VERBLINE_SCENARIOS === 'full';
const SOUND_RUNS = 20;
const [onlyType = '', onlyTest = ''] = process.argv.slice(2);

const netem = (where, n, what) => (t, fabric) => {
  fabric[where](n, `tc qdisc add dev PORT root netem ${what}`);
  t.teardown(() => fabric[where](n, 'tc qdisc del dev PORT root'));
};
const mtu = (where, n) => (t, fabric) => {
  fabric[where](n, 'ip link set PORT mtu 1500');
  t.teardown(() => fabric[where](n, 'ip link set PORT mtu 9000'));
};

const FAULTS = {
  'loss on one host': {
    plant: netem('onHost', 3, 'loss 3%'),
    host: 3,
    finding: { kind: 'loss', scope: /^(send|host)$/ },
  },
  'a small MTU on a host': {
    plant: mtu('onHost', 2),
    host: 2,
    finding: { kind: 'mismatch', message: /^MTU is 1500 on .* 9000/ },
  },
  'a small MTU on a switch port': { plant: mtu('onSwitch', 4), host: 4, finding: { kind: 'mtu' } },
  'a rate limit in one direction': {
    plant: netem('onSwitch', 2, 'rate 32mbit'),
    host: 2,
    finding: { kind: 'slow', scope: 'receive' },
  },
  'a wrong ms_type': {
    plant: (_t, _fabric, type) => ({
      flags: { 3: ['--ms-type', type === 'async+posix' ? 'async+rdma' : 'async+posix'] },
    }),
    host: 3,
    finding: { kind: 'mismatch', message: /^ms_type is/ },
  },
  'a missing host': { plant: () => ({ on: [1, 2, 3], all: ['--wait', '15'] }), host: 4, finding: { kind: 'missing' } },
};
const SOUND = 'a sound fabric has no finding';
const PING = 'ping and perf count retransmissions, and fail above --max-retries';
const BY_DEFAULT = {
  'async+posix': ['a rate limit in one direction'],
  'async+rdma': ['a small MTU on a host', PING],
  'async+iwarp': ['a wrong ms_type'],
};

for (const [type, usual] of Object.entries(BY_DEFAULT).filter(([type]) => type.includes(onlyType))) {
  const isWanted = (name) => (isFull || usual.includes(name)) && name.includes(onlyTest);
  await t.test(type, async (t) => {
    const fabric = buildFabric(type);
    for (let run = 0; isWanted(SOUND) && run < SOUND_RUNS; run++) {
      const { findings, statuses, networks, seconds } = await fabric.check();
      t.strictSame([findings, statuses], [[], [0, 0, 0, 0]], `${SOUND} (${seconds} s)`);
      t.match(networks[0], { type, links: Array(12).fill({ type, retransmissions: Number }), incast: { senders: 3 } });
    }
    for (const [name, { plant, host, finding }] of Object.entries(FAULTS).filter(([name]) => isWanted(name))) {
      await t.test(name, async (t) => {
        const { findings, statuses, seconds } = await fabric.check(plant(t, fabric, type));
        t.comment(`${seconds} s: ${findings.map(({ message }) => message).join(' | ')}`);
        t.match(findings[0], finding);
        t.strictSame(
          [...new Set(findings.flatMap(({ hosts }) => hosts))],
          [fabric.name(host)],
          'and no other host is blamed',
        );
        t.strictSame([...new Set(statuses)], [1]);
      });
    }
    if (!isWanted(PING)) return;
    await t.test(PING, async (t) => {
      const server = fabric.start(1, ['perf', '--listen']);
      t.teardown(() => server.stop('SIGKILL'));
      await server.said(/listening/);
      const run = (...args) => fabric.start(2, [...args, fabric.address(1), '--max-retries', '1']).ended;
      const ping = ['ping', '--count', '40', '--size', '32K', '--interval', '0'];
      netem('onHost', 2, 'loss 5%')(t, fabric);
      t.match(await run(...ping), { status: 1, stdout: /^\d+ retransmissions on/m, stderr: /above --max-retries 1/ });
      const perf = await run('perf', '--size', '256K', '--depth', '2', '--duration', '0.1', '--json');
      t.ok(perf.status === 1 && JSON.parse(perf.stdout).retransmissions > 1);
    });
  });
}
