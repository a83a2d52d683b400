// Programs that were not written for shared memory, and verbline's own commands.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { listening, scratch, sharedMemory, verbline } from '../cli/processes.js';
import { certificateFor } from '../http/certificate.js';
import { checkCarried, preloaded } from '../net/preload.js';
import { ownPorts } from '../ports.js';

const { host, type } = sharedMemory;
t.setTimeout(0);

t.test("Node's own clients and servers use it under the preload", { timeout: 120_000 }, async (t) => {
  const [port] = await ownPorts(1);
  const env = { VERBLINE_MS_TYPE: type, VERBLINE_MS_ROUTES: `127.0.0.0/8:${port}`, PEM: certificateFor(host).ca };
  checkCarried(t, await preloaded(['node-modules.cjs', host, port], env), type, 14 * 4);
});

t.test('doctor, ping and perf use it', { timeout: 120_000 }, async (t) => {
  const flags = ['--ms-type', `${type},async+posix`];
  t.match(await verbline(['doctor', ...flags]), { status: 0, stdout: /async\+shm carried 2 MiB/ });
  const perf = await verbline(['perf', '--json', ...flags, '--size', '64,1M', '--duration', '0.1']);
  t.has(JSON.parse(perf.stdout), { type });
  const server = await listening(t, ['ping', '--listen', ...flags, '--host', host, '--port', 0]);
  t.has(JSON.parse((await verbline(['ping', '--json', ...flags, '--count', 2, server.at])).stdout), { type });
});

t.test('an addon that is cut short, or lacks a symbol, is refused as it loads', { timeout: 120_000 }, async (t) => {
  const whole = readFileSync(
    new URL(`../../native/prebuilds/linux-${process.arch}/verbline-shm.node`, import.meta.url),
  );
  const renamed = Buffer.from(whole.toString('latin1').replace('\0epoll_create1\0', '\0epoll_create9\0'), 'latin1');
  for (const [bytes, stdout] of [
    [whole.subarray(0, 20_000), /cut short/],
    [renamed, /cannot be loaded.*epoll_create9/],
  ]) {
    const env = { VERBLINE_SHM_ADDON: join(scratch(), 'verbline-shm.node') };
    writeFileSync(env.VERBLINE_SHM_ADDON, bytes);
    t.match(await verbline(['doctor', '--ms-type', `${type},async+posix`], { env }), { status: 0, stdout });
  }
});

t.test('without its addon it says what to install, and a list goes on', { timeout: 120_000 }, async (t) => {
  const env = { VERBLINE_SHM_ADDON: '/nonexistent/verbline-shm.node' };
  const remedy = /addon was not built.*Install g\+\+, then run: npm run --prefix \S+ build:native/s;
  t.match(await verbline(['doctor', '--ms-type', type], { env }), { status: 1, stdout: remedy });
  t.match(await verbline(['doctor', '--ms-type', `${type},async+posix`], { env }), { status: 0, stdout: remedy });
});
