// `verbline ceph WORDS` beside Ceph's own parser, on the signatures of a real monitor.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { parseCommandLine } from '../../packages/ceph/dist/internal.js';
import { start, verbline } from '../cli/processes.js';
import { startCluster } from './cluster.js';

const cluster = await startCluster(t);
const admin = await cluster.connect(t);

const LINES = `osd tree|osd tree 3 up in|osd tree down|health|health detail|df detail|mon dump 1|fsid|osd pool ls detail
  |osd pool create rbd|osd pool create rbd 8 8 replicated|osd pool create rbd --pg-num=8 --size 2|osd pool get rbd size
  |osd pool set rbd size 1 --yes-i-really-mean-it|osd pool rm a a --yes-i-really-really-mean-it|osd reweight osd.3 0.5
  |osd out 1 2 osd.3|osd crush add 3 1.5 host=a root=default|config set osd.3 debug_ms 1/5|config-key set a -1|log one two
  |auth get-or-create client.a mon allow osd allow|osd set noout|osd info 0|osd crush rule ls|osd new 0c1f5d8e-1111-2222-3333-444444444444
  |osd|osd trea|osd tree sideways|osd pool get rbd|osd reweight mon.a 1|osd reweight 3 heavy|fsid more|osd pool create --sise 2|nothing`
  .split('|')
  .map((line) => line.trim().split(' '));

const PYTHON = `import json, sys, ceph_argparse as parser
text, lines = json.load(sys.stdin)
signatures = parser.parse_json_funcsigs(text, 'cli')
print(json.dumps([parser.validate_command(signatures, line) or None for line in lines]))`;

await t.test("each line means what it does to Ceph's parser, or is refused by both", async (t) => {
  const described = await admin.command({ prefix: 'get_command_descriptions' });
  const input = JSON.stringify([String(described.output), LINES]);
  const { stdout, stderr } = await start(process.env.CEPH_PYTHON ?? '/usr/bin/python3', ['-c', PYTHON], { input })
    .ended;
  if (stdout === '') throw new Error(stderr);
  const theirs = JSON.parse(stdout.trim().split('\n').at(-1));
  t.equal(theirs.filter((command) => command === null).length, 9);
  for (const [index, words] of LINES.entries()) {
    const parse = () => parseCommandLine(words, described.json());
    if (theirs[index]) t.strictSame(parse(), theirs[index], words.join(' '));
    else t.throws(parse, { code: 'ERR_VERBLINE_USAGE' }, words.join(' '));
  }
});

await t.test('the command', async (t) => {
  const file = join(cluster.folder, 'map');
  const lines = [
    '-s',
    'osd tree -f json',
    'tell mon.a version',
    `mon getmap -o ${file}`,
    'osd pool get secret',
    'osd pool create --sise 2',
  ];
  const outcomes = await Promise.all(lines.map((line) => cluster.verbline(line.split(' '))));
  t.match(outcomes, [
    { status: 0, stdout: cluster.fsid },
    { status: 0, stdout: /^\s*\{"nodes":\[\{"id":-1/ },
    { status: 0, stdout: /"release": "\w+"/ },
    { status: 0, stdout: /^$/ },
    { status: 2, stderr: /osd pool get <pool> size\|/ },
    { status: 2, stderr: /osd pool create <pool>/ },
  ]);
  t.notMatch(outcomes[4].stderr, 'secret');
  t.ok(readFileSync(file).includes(Buffer.from(cluster.fsid.replaceAll('-', ''), 'hex')));
});

await t.test('doctor --ceph reads what the monitors store, or says that it could not', async (t) => {
  const doctor = async (...args) => {
    const { status, stdout } = await verbline(['doctor', '--ceph', '--json', '-c', cluster.conf, ...args]);
    return {
      status,
      said: JSON.parse(stdout)
        .findings.filter(({ check }) => check === 'ceph')
        .map(({ message }) => message)
        .join('\n'),
    };
  };
  const set = (who, name, value) => admin.command({ prefix: 'config set', who, name, value });
  await set('osd/host:elsewhere', 'ms_cluster_type', 'async+rdma');
  await set('osd/class:ssd', 'ms_public_type', 'async+rdma');
  t.match(await doctor(), {
    status: 0,
    said: /would use TCP, with the monitors' own.*osd\/class:ssd was not checked/s,
  });
  await set('osd', 'ms_cluster_type', 'async+rdma');
  await set('osd', 'ms_async_rdma_device_name', 'absent0');
  t.match(await doctor(), {
    status: 1,
    said: /the monitors' osd ms_async_rdma_device_name: .* no RDMA device absent0/,
  });
  t.match(await doctor('--ms-cluster-type=async+posix'), { status: 0 }, 'they are the weakest layer');
  t.match(await doctor('--keyring=/nonexistent'), {
    status: 0,
    said: /unless the monitors'.*were not read: .*no keyring/s,
  });
});
