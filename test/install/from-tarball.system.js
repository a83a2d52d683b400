// One tarball from a fresh clone, under each package manager and on each platform that it has binaries for.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { withUsrOf } from '../../scripts/lib/downloads.mjs';
import { execute, succeed } from '../../scripts/lib/processes.mjs';
import { start } from '../cli/processes.js';
import { rxe, siw } from '../lab/devices.js';
import * as consumer from './consumer.js';

const { checkBackends, checkPerf, emptyProject, inGuest, installedBin, perf, platforms, tools } = consumer;

const clone = await consumer.freshClone(t);
const packed = await succeed(['npm', 'pack', '--prefer-offline'], { cwd: clone, env: { VERBLINE_STRICT_BUILD: '1' } });
const tarball = join(clone, packed.trim().split('\n').at(-1));
const cwd = emptyProject(t);
const prebuilds = join(cwd, 'node_modules/verbline/native/prebuilds');
const addonsOf = (platform) => ['verbline.node', 'verbline-shm.node'].map((name) => join(prebuilds, platform, name));

await t.test(
  'npm 12 installs it in a Debian that has Node and no compiler, and shared memory runs there',
  async (t) => {
    const bare = withUsrOf(platforms.bareDebian);
    t.match(await execute([...bare, 'sh', '-c', 'for name in node c++ cc make; do command -v $name; done']), {
      stdout: /^\/usr\/bin\/node\n$/,
    });
    const [, npm] = tools['npm 12'].command;
    await succeed([...bare, 'node', npm, 'install', '--prefer-offline', '--ignore-scripts', tarball], { cwd });
    checkPerf(t, 'async+shm', await succeed([...bare, 'node', installedBin[1], ...perf('async+shm')], { cwd }));
  },
);

await t.test('it has what is promised, and RDMA runs on the newest Node', async (t) => {
  consumer.checkContents(t, cwd);
  await consumer.checkTcp(t, cwd);
  await consumer.checkTypes(t, cwd);
  await checkBackends(t, cwd, [consumer.newestNode, installedBin[1]], [rxe, siw]);

  // The second of these starts another process from the package's files.
  const only = process.env.VERBLINE_SCENARIOS === 'full' ? '.' : 'card: small|killed while idle';
  const output = await inGuest(t, cwd, [...consumer.npx, 'selftest', '--only', only]);
  t.equal(output.match(/^(rxe|siw)0 port 1, .*: ([2-9]|\d\d+) passed, 0 failed/gm)?.length, 3, 'on each set-up');
});

await t.test("a blocked dial on siw is cancelled, though the addon has its own unwinder and not glibc's", async (t) => {
  const program = `import { execSync } from 'node:child_process';
    import { createTransport } from 'verbline';
    execSync('ip neighbour add 198.51.100.77 lladdr 02:00:00:00:00:77 dev ${siw.netdev}');
    const transport = await createTransport('async+iwarp', { ms_async_rdma_wire: 'ceph', ms_async_rdma_queue_depth: 4 });
    const { code } = await transport.connect({ host: '198.51.100.77', port: 3300, timeout: 300 }).catch((error) => error);
    await transport.close();
    process.on('exit', () => console.log(code));`;
  t.equal(await inGuest(t, cwd, [process.execPath, '--input-type=module', '--eval', program]), 'ETIMEDOUT\n');
});

for (const name of ['pnpm 10', 'pnpm 12', 'Yarn 4']) {
  await t.test(`${name}, which runs no script`, async (t) => {
    const [{ command, add }, cwd] = [tools[name], emptyProject(t)];
    await succeed([...command, ...add, tarball], { cwd, env: { CXX: '/bin/false' } });
    const verbline = name === 'Yarn 4' ? [...command, 'verbline'] : installedBin;
    await checkBackends(t, cwd, verbline);
    if (name !== 'Yarn 4') return;

    const unplugged = readdirSync(join(cwd, '.yarn/unplugged')).find((folder) => folder.startsWith('verbline-'));
    rmSync(join(cwd, '.yarn/unplugged', unplugged, 'node_modules/verbline/native/prebuilds'), { recursive: true });
    const { output } = await execute([...verbline, 'doctor', '--ms-type=async+shm'], { cwd });
    await succeed([...command, .../then run: yarn (node \S+)/.exec(output)[1].split(' '), 'shm'], { cwd });
    await checkBackends(t, cwd, verbline, []);
  });
}

await t.test('the binaries need no more than glibc 2.28, or musl', async (t) => {
  const needed = await succeed([
    'readelf',
    '--version-info',
    '--dynamic',
    ...['linux-x64', 'linux-arm64'].flatMap(addonsOf),
  ]);
  t.ok(Math.max(...[...needed.matchAll(/GLIBC_2\.(\d+)/g)].map(([, minor]) => Number(minor))) <= 28);
  t.notMatch(needed, /libstdc\+\+|libgcc/);
  t.strictSame(readdirSync(join(prebuilds, 'linux-arm64-musl')), readdirSync(join(prebuilds, 'linux-x64')));
  // Debian has no Node for musl, so its loader is only asked what it would leave to Node.
  for (const addon of addonsOf('linux-x64-musl')) {
    const { output } = await execute(['/lib/ld-musl-x86_64.so.1', '--list', addon]);
    const faults = output.split('\n').filter((line) => line.startsWith('Error'));
    t.ok(faults.length > 0);
    t.strictSame(
      faults.filter((line) => !/: (napi|uv)_\w+: symbol not found/.test(line)),
      [],
    );
  }
});

await t.test('arm64, under emulation', async (t) => {
  const node = ['-L', platforms.arm64, join(platforms.arm64, 'usr/bin/node'), installedBin[1]];
  const server = start('qemu-aarch64', [...node, 'perf', '--listen=0', '--ms-type=async+shm'], { cwd });
  t.teardown(() => server.stop('SIGKILL'));
  const [, at] = await server.said(/listening on (\S+) /);
  checkPerf(t, 'async+shm', await succeed([...installedBin, ...perf('async+shm', at)], { cwd }));
  const load = `console.log(process.arch, typeof require('./node_modules/verbline/native/index.cjs').loadAddon().listDevices)`;
  t.equal(await succeed(['qemu-aarch64', ...node.slice(0, -1), '--eval', load], { cwd }), 'arm64 function\n');
});

for (const [name, ...command] of [
  ['Bun', 'bun', '--eval'],
  ['Deno', 'deno', 'eval'],
]) {
  await t.test(`${name} gets TCP, and a refusal of the rest`, async (t) => {
    const program = `import { createTransport } from 'verbline';
      for (const type of ['async+shm', 'async+rdma']) console.log((await createTransport(type).catch((error) => error)).message);
      const transport = await createTransport('async+shm,async+posix', {}, { onWarning() {} });
      const listener = (await transport.listen({ host: '127.0.0.1' })).on('connection', (accepted) => accepted.pipe(accepted));
      const connection = await transport.connect({ host: '127.0.0.1', port: listener.address().port });
      connection.write('hello');
      console.log((await new Promise((resolve) => connection.once('data', resolve))) + ' over ' + connection.type);
      await transport.close();`;
    const env = { DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' };
    const printed = await succeed([join(platforms.runtimes, command[0]), command[1], program], { cwd, env });
    t.match(printed, new RegExp(`^(.* addon does not run on ${name}\\n){2}hello over async\\+posix\\n$`));
  });
}
