// Regions that a peer on the same host maps.
import { execFileSync } from 'node:child_process';
import { fstatSync, openSync, readdirSync, readFileSync, readlinkSync, writeSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzipSync, gzip } from 'node:zlib';
import t from 'tap';
import { createTransport } from 'verbline';
import { exposeRegion, openRegion } from 'verbline/rma';
import { newestNodeThatIsThere } from '../../scripts/lib/setup-steps.mjs';
import { startPeer } from '../scenarios/harness/scenario.js';
import { exposeOnEach, loopSynchronously, useBusyOwner } from './processes.js';
import { exposeAndOpen, failureOf, isAll, KiB, MiB, transportFor } from './support.js';

const on = (type) => ({ create: () => createTransport(type) });
const shm = on('async+shm');

/** The descriptors of this process's regions. */
const regionFiles = () =>
  readdirSync('/proc/self/fd', { withFileTypes: true })
    .map(({ name }) => `/proc/self/fd/${name}`)
    .filter((path) => {
      try {
        return readlinkSync(path).includes('memfd:verbline-shm');
      } catch {
        return false;
      }
    });

const mappingsOf = (inode) =>
  [...readFileSync('/proc/self/maps', 'latin1').matchAll(new RegExp(`^\\S+ (\\S+) \\S+ \\S+ ${inode} `, 'gm'))]
    .map(([, permissions]) => permissions)
    .sort();

t.test('calls complete while the owner is in a synchronous loop, and fail when it is killed', async (t) => {
  const setups = [{ type: 'async+shm' }, { type: 'async+shm,async+posix' }];
  const owner = await startPeer(t);
  const tokens = await owner.run(exposeOnEach, setups);
  const open = async ({ type }, index) => openRegion(await transportFor(t, on(type)), tokens[index]);
  const remotes = await Promise.all(setups.map(open));
  const looping = owner.run(loopSynchronously, 0);
  for (const [index, { type }] of setups.entries()) await useBusyOwner(t, remotes[index], type);
  t.same(await looping, [42, 42]);
  owner.kill('SIGKILL');
  const readForEver = async (remote) => {
    for (const bytes = Buffer.alloc(1); ; ) await remote.read(bytes, 0);
  };
  for (const remote of remotes) t.match(await failureOf(readForEver(remote)), { code: 'ECONNRESET' });
});

for (const access of ['read', 'read-write']) {
  t.test(
    `${access}: the file allows only that, and after close has nothing to do with the owner's bytes`,
    async (t) => {
      const transport = await transportFor(t, shm);
      const before = regionFiles();
      const region = await exposeRegion(transport, { size: 9 * MiB + 5, access });
      // Most pages stay untouched.
      const mark = (bytes) =>
        bytes
          .fill(1, 0, 9)
          .fill(2, 3 * MiB, 6 * MiB)
          .fill(3, bytes.length - 1);
      mark(region.buffer);
      const [path] = regionFiles().filter((each) => !before.includes(each));
      const remote = await openRegion(transport, region.token);
      // As a peer could, which kept the descriptor that it was sent.
      const kept = openSync(path, 'r+');
      const write = () => writeSync(kept, Buffer.of(9), 0, 1, 0);
      t.strictSame(mappingsOf(fstatSync(kept).ino), [access === 'read' ? 'r--s' : 'rw-s', 'rw-s']);
      if (access === 'read') t.throws(write, { code: 'EPERM' });

      await region.close();
      t.match(await failureOf(remote.read(Buffer.alloc(1), 0)), { code: 'ECONNRESET' });
      if (access === 'read-write') write();
      t.ok(region.buffer.equals(mark(Buffer.alloc(region.size))), 'the owner keeps its bytes');
      region.buffer.fill(0xee);
      t.notOk(readFileSync(kept).includes(0xee), 'and its later ones are its own');
      t.equal(regionFiles().length, before.length + 1, 'only the kept descriptor is open');
    },
  );
}

t.test('every write that resolves while the region closes is in it', async (t) => {
  const { region, remote } = await exposeAndOpen(t, shm, { size: 256 * KiB });
  region.buffer.fill(0);
  let written = 0;
  const writing = failureOf(
    (async () => {
      for (; ; written++) await remote.write(Buffer.of(1), written);
    })(),
  );
  await nextTurn();
  await region.close();
  t.match(await writing, { code: 'ECONNRESET' });
  t.ok(written > 0 && isAll(region.buffer.subarray(0, written), 1));
});

t.test("another thread reads the owner's bytes throughout a close", async (t) => {
  const { region } = await exposeAndOpen(t, shm, { size: 64 * MiB });
  region.buffer.fill(1);
  const compressed = promisify(gzip)(region.buffer, { level: 1, chunkSize: MiB });
  await region.close();
  t.ok(isAll(gunzipSync(await compressed), 1));
});

t.test('on the newest Node, regions close and the process ends well, also if one was detached', async (t) => {
  const program = `
    const [{ createTransport }, { exposeRegion }] = [await import('verbline'), await import('verbline/rma')];
    const transport = await createTransport('async+shm');
    globalThis.regions = [await exposeRegion(transport, { size: 9 }), await exposeRegion(transport, { size: 9 })];
    regions[0].buffer.buffer.transfer?.();
    for (const region of regions) await region.close();
    console.log(transport.stats().listeners);`;
  // It cannot load the libraries that a run under the sanitizers preloads.
  const options = { encoding: 'utf8', env: {} };
  t.equal(execFileSync(newestNodeThatIsThere(), ['--input-type=module', '-e', program], options), '0\n');
});

t.test('a region that cannot be shared says so, and is served by its owner', async (t) => {
  const program = `
    const [{ createTransport }, { exposeRegion, openRegion }] = [await import('verbline'), await import('verbline/rma')];
    const transport = await createTransport('async+shm', { ms_async_shm_ring_size: 65536 }, { onWarning: ({ code }) => console.log(code) });
    const [region, bytes] = [await exposeRegion(transport, { size: 2 ** 24 }), Buffer.alloc(1)];
    region.buffer[0] = 7;
    await (await openRegion(transport, region.token)).read(bytes, 0);
    console.log(bytes[0]);
    await transport.close();`;
  const args = ['-c', 'ulimit -f 4096 && exec "$@"', 'sh', process.execPath, '--input-type=module', '-e', program];
  t.equal(execFileSync('sh', args, { encoding: 'utf8' }), 'VERBLINE_FALLBACK\n7\n');
});
