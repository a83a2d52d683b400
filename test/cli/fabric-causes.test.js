// The parts of `verbline fabric` that need no network.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { findCauses } from '../../packages/cli/dist/commands/fabric/causes.js';
import { compareFacts } from '../../packages/cli/dist/commands/fabric/compare.js';
import { parseHosts } from '../../packages/cli/dist/commands/fabric/hosts.js';
import { formatHtml } from '../../packages/cli/dist/commands/fabric/html.js';
import { roceVersion } from '../../packages/cli/dist/commands/fabric/local-network.js';
import { NetworkCheck } from '../../packages/cli/dist/commands/fabric/network-check.js';
import { roundRobin } from '../../packages/cli/dist/commands/fabric/schedule.js';
import { formatText } from '../../packages/cli/dist/commands/fabric/text.js';
import { milliseconds, rate } from '../../packages/cli/dist/shared/parse.js';
import { scratch } from './processes.js';

const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);

t.test('host lists', async (t) => {
  const names = async (list) => (await parseHosts(list, 1)).map(({ name }) => name).join(' ');
  t.equal(
    await names('node[08-10,12],r[1-2]n[1-2].test Node08'),
    'node08 node09 node10 node12 r1n1.test r1n2.test r2n1.test r2n2.test',
  );
  t.match(await parseHosts('[2001:db8::1]:9000,2001:db8::2,192.0.2.[1]:8000', 1), [
    { host: '2001:db8::1', port: 9000 },
    { port: 1 },
    { host: '192.0.2.1', port: 8000 },
  ]);
  const file = join(scratch(), 'hosts');
  writeFileSync(file, '\ufeff# rack 1\r\n"a"\r\n\r\n  b[1-2] # new\r\nc;', 'utf16le');
  t.equal(await names(`@${file}`), 'a b1 b2 c');
  for (const [writer, text] of Object.entries({
    'Open MPI': 'a1 slots=8\nroot@a2 slots = 8 max_slots=16\n',
    MPICH: 'a1:8\na2:4:ifhn=a2-ib\na1:2 binding=user:0,2\n',
    'Slurm and PBS': 'a1*4\na1\na2\na2\n',
    'slurm.conf': 'NodeName=DEFAULT CPUs=8\nNodeName=a[1-2] Features=x,y\nPartitionName=all Nodes=a[1-2]\n',
    'Grid Engine and LSF': 'a1 8 all.q@a1 UNDEFINED\na2 8\n',
  })) {
    writeFileSync(file, text);
    t.strictSame(
      await parseHosts(`@${file}`, 1),
      ['a1', 'a2'].map((name) => ({ name, host: name, port: 1 })),
      writer,
    );
  }
  t.equal(await names(`a,n${'[1,1]'.repeat(16)}`), `a n${'1'.repeat(16)}`);
  writeFileSync(file, '192.0.2.1\ta\n192.0.2.2\tb\n');
  await t.rejects(parseHosts(`@${file}`, 1), { message: /one host or two/ });
  const costly = [`n${'[1,2]'.repeat(16)}`, `n${'[1]'.repeat(20_000)}`];
  for (const list of [
    ...costly,
    'a',
    'a,b[3-1]',
    'a,b[1-',
    'a,b:0',
    'a,192.0.2.256',
    'a,<b>',
    'n[1-999999999]',
    'a,b slots=4',
  ]) {
    await t.rejects(parseHosts(list, 1), { code: 'ERR_VERBLINE_USAGE' }, list.slice(0, 40));
  }
});

t.test('limits are read with their units', async (t) => {
  t.strictSame(['2', '500us', '2 ms', '0.5s'].map(milliseconds), [2, 0.5, 2, 500]);
  t.strictSame(['100', '1.5GB/s', '10Gbit/s', '8Mbps', '1MiB/s'].map(rate), [100, 1500, 1250, 1, 1.048576]);
  for (const text of ['10G', 'fast', '-1']) t.throws(() => rate(text), /such as/);
});

t.test('every pair meets once, and no host is used twice in a round', async (t) => {
  for (const count of [2, 3, 4, 7, 64]) {
    const rounds = roundRobin(numbers(count));
    t.equal(rounds.length, count % 2 ? count : count - 1);
    t.ok(rounds.every((pairs) => new Set(pairs.flat()).size === 2 * pairs.length));
    t.equal(new Set(rounds.flat().map((pair) => String(pair.sort()))).size, (count * (count - 1)) / 2);
  }
});

t.test('bad links are traced to the fewest causes', async (t) => {
  const causes = (count, isBad) => {
    const links = numbers(count).flatMap((a) =>
      numbers(count)
        .filter((b) => a !== b)
        .map((b) => ({ from: `${a}`, to: `${b}`, fault: isBad(a, b) ? 'slow' : undefined })),
    );
    return findCauses('cluster', links, () => 'port').map(({ scope, hosts }) => `${scope} ${hosts}`);
  };
  t.strictSame(
    causes(4, () => false),
    [],
  );
  t.strictSame(
    causes(8, (a, b) => a === 5 || b === 5),
    ['host 5'],
  );
  t.strictSame(
    causes(3, (a, b) => a === 2 || b === 2),
    ['host 2'],
  );
  t.strictSame(
    causes(8, (a, b) => a === 5 && b !== 1),
    ['send 5'],
  );
  t.strictSame(
    causes(4, (_, b) => b === 3),
    ['receive 3'],
  );
  t.strictSame(
    causes(4, (a, b) => a + b === 3),
    ['pair 1,2'],
  );
  t.strictSame(
    causes(2, () => true),
    ['pair 1,2'],
  );
  t.strictSame(
    causes(4, (a, b) => a === 4 && b === 2),
    ['link 4,2'],
  );
  t.strictSame(
    causes(8, (a, b) => a > 5 !== b > 5),
    ['split 6,7,8'],
  );
  t.strictSame(
    causes(4, (a, b) => a > 2 && b <= 2),
    ['split 1,2'],
  );
  t.strictSame(
    causes(3, () => true),
    ['network 1,2,3'],
  );
  t.strictSame(
    causes(8, (a, b) => a === 1 || b === 1 || b === 2 || (a === 7 && b === 8)),
    ['host 1', 'receive 2', 'link 7,8'],
  );
});

t.test('the host that differs is the one named', async (t) => {
  const hosts = numbers(3).map((n) => ({ name: `n${n}`, facts: { DSCP: n === 1 ? '6' : '26', MTU: '9000' } }));
  const findings = compareFacts(hosts, ({ facts }) => facts);
  t.match(findings, { length: 1, 0: { hosts: ['n1'], message: 'DSCP is 6 on n1, but 26 on n2, n3' } });
});

t.test('a host that names RoCE v2 agrees with one that takes it by default', async (t) => {
  const raw = Buffer.from('00000000000000000000ffffc0000209', 'hex');
  const gids = [1, 2].map((version) => ({ index: version + 1, raw, roceVersion: version }));
  const versionWith = (settings) => roceVersion({ get: (key) => settings[key] }, gids, '192.0.2.9');
  const given = [{}, { ms_async_rdma_roce_ver: 1 }, { ms_async_rdma_roce_ver: 0 }, { ms_async_rdma_gid_idx: 2 }];
  t.strictSame(given.map(versionWith), [2, 2, 1, 1]);
});

/** Four hosts on RoCE that are only described. `link` may spoil a transfer, or raise the sender's counters. */
async function findingsOf(link, limits = {}) {
  const members = numbers(4).map((n, index) => {
    const state = { retransmissions: 0, errors: { symbol_error: 7 } };
    const call = async (method, request) => {
      if (method === 'counters') return structuredClone(state);
      const sound = { type: 'async+rdma', bytes: 1e8, megabytesPerSecond: 1000, latencyMs: 0.01, minLatencyMs: 0.01 };
      return {
        ...sound,
        ...link({ from: n, to: request.to + 1, isIncast: request.onlyThroughput, duration: request.duration, state }),
      };
    };
    const info = { type: 'async+rdma', addresses: [{}], port: 'card', isLossless: true, mtu: 4096, facts: {} };
    return { name: `${n}`, index, control: { call }, info: { public: info } };
  });
  const { findings } = await new NetworkCheck('public', members, { duration: 0.001, onProgress() {}, ...limits }).run();
  return findings;
}

const check = async (...args) =>
  (await findingsOf(...args)).map(({ kind, scope, hosts }) => `${kind} ${scope} ${hosts}`);

t.test('a rate limit in one direction also slows the acknowledgements of the other', async (t) => {
  const rates = (into, outOf) => (link) => ({
    megabytesPerSecond: link.to === 2 ? into : link.from === 2 ? (outOf[link.to] ?? 1000) : 1000,
  });
  t.strictSame(await check(rates(10, { 3: 350 })), ['slow receive 2'], 'on one link');
  t.strictSame(await check(rates(10, { 1: 350, 3: 350, 4: 350 })), ['slow receive 2'], 'or on all');
  t.strictSame(await check(rates(350, { 1: 10, 3: 10, 4: 10 })), ['slow send 2']);
  t.strictSame(await check(rates(200, { 1: 350, 3: 350, 4: 350 })), ['slow host 2'], 'like rates blame both');
  t.strictSame(await check(rates(200, { 3: 10 })), ['slow receive 2', 'slow link 2,3'], 'a slower link stands alone');
});

t.test('a broken limit is named beside any other fault of its link', async (t) => {
  const [finding] = await findingsOf(({ from }) => from === 1 && { megabytesPerSecond: 10 }, { minRate: 500 });
  t.match(finding, { kind: 'slow', message: /slow, at 10\.0 MB.*below --min-rate 500/ });
});

t.test('what the lab cannot plant', async (t) => {
  let first = true;
  const once = () => {
    const isFirst = first;
    first = false;
    return isFirst && { megabytesPerSecond: 1 };
  };
  t.strictSame(await check(once), [], 'a slow moment that does not come again');
  const stalls = ({ from, duration }) => from === 1 && { megabytesPerSecond: 1000 * (1 - 0.0009 / duration) };
  t.strictSame(await check(stalls), [], 'a stall that fills most of one short test');
  const count = (when, raise) => (link) => void (when(link) && raise(link.state));
  t.strictSame(
    await check(
      count(
        ({ isIncast }) => isIncast,
        (state) => (state.retransmissions += 50),
      ),
    ),
    ['incast network 1'],
  );
  t.strictSame(
    await check(
      count(
        ({ from }) => from === 2,
        ({ errors }) => errors.symbol_error++,
      ),
    ),
    ['errors host 2'],
  );
  t.strictSame(await check(({ to }) => to === 4 && { failure: { code: 'ERR_VERBLINE_CORRUPT' } }), [
    'corrupt receive 4',
  ]);
  t.strictSame(await check(({ from }) => from === 1 && { type: 'async+posix' }), ['fallback send 1']);
  t.strictSame(await check(({ from, to }) => from + to === 7 && { minLatencyMs: 5 }), ['latency pair 3,4']);
  t.strictSame(await check(() => {}, { minRate: 2000 }), ['limit network 1,4,2,3']);
});

t.test("another host's text stays text", async (t) => {
  const text = '<script>"\x1b[2J\nforged';
  const link = { from: 'a', to: 'b', fault: 'stall', symptom: text, failure: {} };
  const port = { host: 'a', address: text, port: text, facts: { [text]: text }, errors: { [text]: 1 } };
  const report = {
    hosts: ['a', 'b'].map((name) => ({ name, versions: { kernel: name + text } })),
    networks: [{ network: 'public', type: text, ports: [port], links: [link] }],
    findings: [{ message: text, remedy: text }],
  };
  t.notMatch(formatHtml(report), /<script|>"|\nforged|https?:/);
  for (const output of [formatHtml(report), formatText(report)])
    t.notOk(output.includes('\x1b') || output.includes('\nforged'));
});
