// How the hosts of `verbline fabric` find each other, on loopback. Faults of the links are in fabric.lab.js.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import t from 'tap';
import { ownPorts } from '../ports.js';
import { bin, scratch, start, verbline } from './processes.js';

const address = (n) => `127.0.0.${n}`;
/** Other tests share this host's processors and its TCP counters. */
const NOISE = ['loss', 'slow', 'latency', 'incast'];

async function fabricOf(t, count, ...common) {
  const [port] = await ownPorts(1);
  const launch = (n, ...args) => {
    const where = ['--hosts', address(`[1-${count}]`), '--self', address(n), '--port', port];
    const running = start(process.execPath, [bin, 'fabric', ...where, '--duration', '0.02', ...common, ...args]);
    t.teardown(() => running.stop('SIGKILL'));
    return running;
  };
  return Object.assign(launch, { port });
}

async function reportOf({ ended }) {
  const { stdout, stderr, status } = await ended;
  if (stdout === '') throw new Error(`No report: ${stderr}`);
  const report = JSON.parse(stdout);
  const named = report.findings
    .filter(({ kind }) => !NOISE.includes(kind))
    .map(({ kind, hosts }) => `${kind} ${hosts}`);
  return { ...report, status, named };
}

await t.test('hosts start in any order, both networks are tested, and the first reports', async (t) => {
  const [conf, html] = ['ceph.conf', 'report.html'].map((name) => join(scratch(), name));
  writeFileSync(conf, [1, 2, 3].map((n) => `[osd.${n}]\ncluster addr = 127.0.1.${n}\n`).join(''));
  const launch = await fabricOf(t, 3, '-c', conf, '--html', html);
  const last = launch(3, '--name', 'osd.3');
  await last.said(/waiting/);
  const first = launch(1, '--name', 'osd.1');
  await first.said(/waiting/);
  const ends = await Promise.all([first, launch(2, '--name', 'osd.2'), last].map(({ ended }) => ended));
  t.match(
    ends[0].stdout,
    /public network: async\+posix\n.*\n1 127\.0\.0\.1 +- +!?\d.*cluster network: .*3 of 3 hosts were checked/s,
  );
  t.strictSame([ends[1].stdout, ends[2].status], ['', ends[0].status]);
  t.match(ends[2].stderr, /127\.0\.0\.1 has the report/);
  t.equal(readFileSync(html, 'utf8').match(/title="127\S+ to 127/g).length, 12);
});

await t.test('the next host reports if the first never joins, and a bad configuration is a finding', async (t) => {
  const launch = await fabricOf(t, 4, '--wait', '4');
  const others = [launch(3), launch(4, '--ms-type', 'async+rmda')];
  await Promise.all(others.map(({ said }) => said(/waiting/)));
  const report = await reportOf(launch(2, '--json'));
  t.strictSame(
    [report.coordinator, report.status, report.named],
    [address(2), 1, [`missing ${address(1)}`, `setup ${address(4)}`]],
  );
  t.equal(report.networks[0].links.length, 2);
  t.strictSame(await Promise.all(others.map(async ({ ended }) => (await ended).status)), [1, 1]);
});

for (const [victim, reporter, kind] of [
  [3, 1, 'died'],
  [1, 2, 'missing'],
]) {
  await t.test(`the others finish when host ${victim} dies midway`, async (t) => {
    const launch = await fabricOf(t, 3, '--duration', '0.3');
    const html = join(scratch(), 'report.html');
    const hosts = [1, 2, 3].map((n) => launch(n, '--html', html));
    await hosts[0].said(/round 1/);
    await hosts[victim - 1].stop('SIGKILL');
    const { status, stdout } = await hosts[reporter - 1].ended;
    t.match(
      { status, stdout },
      { status: 1, stdout: new RegExp(`^1\\. ${address(victim)} (is )?${kind}.*2 of 3 hosts`, 'ms') },
    );
    t.notMatch(stdout, /FAILED|no connection|broke off/);
  });
}

await t.test('a host takes orders only from a host with the same list', async (t) => {
  const launch = await fabricOf(t, 2);
  await launch(2).said(/waiting/);
  const ask = async (method, body) => {
    const socket = connect({ host: address(2), port: launch.port, localAddress: address(9) }).setEncoding('utf8');
    socket.write(`${JSON.stringify({ id: 1, method, body })}\n`);
    let text = '';
    while (!/\S.*\n/.test(text)) text += (await once(socket, 'data'))[0];
    socket.destroy();
    return JSON.parse(text).failure.message;
  };
  t.match(
    await ask('join', { protocol: 'verbline fabric 2', list: 'another', caller: 0, index: 1 }),
    /--hosts or --port differs/,
  );
  const addresses = [{ type: 'async+posix', host: address(9), port: launch.port }];
  t.match(
    await ask('measure', { network: 'public', to: 0, addresses, duration: 1, onlyThroughput: false }),
    /has not joined/,
  );
  const { findings } = await reportOf(launch(1, '--json', '--max-latency', '1ns'));
  t.match(findings, { length: 1, 0: { hosts: [address(1), address(2)], message: /above --max-latency/ } });
});

await t.test('a host that is not on the list says so', async (t) => {
  t.match(await verbline(['fabric', '--hosts', address('[2-3]')]), {
    status: 2,
    stderr: /is not in --hosts.*\n.*--self/,
  });
});

await t.test('ping and perf fail a limit that they miss, after printing their figures', async (t) => {
  const ping = ['ping', '--count', '3', '--interval', '0', '--json'];
  const passed = await verbline([...ping, '--max-latency', '60s', '--min-rate', '1bit/s', '--max-retries', '1M']);
  t.match([passed.status, JSON.parse(passed.stdout)], [0, { retransmissions: Number }]);
  t.match(await verbline([...ping, '--max-latency', '1ns']), {
    status: 1,
    stdout: /timesMs/,
    stderr: /above --max-latency/,
  });
  const perf = await verbline(['perf', '--size', '64K', '--duration', '0.02', '--min-rate', '9TB/s']);
  t.match(perf, { status: 1, stdout: /64 KiB/, stderr: /below --min-rate.*ERR_VERBLINE_HEALTH/ });
});

await t.test(
  '64 hosts',
  { skip: process.env.VERBLINE_SCENARIOS !== 'full' && 'needs VERBLINE_SCENARIOS=full' },
  async (t) => {
    const launch = await fabricOf(t, 64, '--json', '--wait', '300', '--timeout', '30', '--duration', '0.25');
    const report = await reportOf(Array.from({ length: 64 }, (_, index) => launch(index + 1))[0]);
    t.comment(`${report.seconds} s, and ${report.findings.length} findings`);
    t.strictSame([report.named, report.networks[0].links.length], [[], 64 * 63]);
  },
);
