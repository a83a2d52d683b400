// Under load from a plain client and a preloaded one, pm2 reloads four workers onto the preload and off it again.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratch, start } from '../cli/processes.js';
import { ownPorts } from '../ports.js';

const { resolve } = createRequire(import.meta.url);
const cwd = fileURLToPath(new URL('programs', import.meta.url));

export function testReload(t, { name, type, host }) {
  return t.test(`${name}: pm2 turns the preload on and off with no failed request`, { timeout: 0 }, async (t) => {
    const [[port], PM2_HOME] = [await ownPorts(1), scratch()];
    const pm2 = async (...args) => {
      const env = { PM2_HOME, CEPH_CONF: '', PM2_DISCRETE_MODE: 'true', PM2_DISABLE_VERSION_CHECK: 'true' };
      const { status, stderr } = await start(process.execPath, [resolve('pm2/bin/pm2'), ...args], { cwd, env }).ended;
      t.equal(status, 0, `pm2 ${args[0]}`, { stderr });
    };
    const VERBLINE_MS_TYPE = `${type},async+posix`;
    const deploy = (command, node_args) => {
      const app = { name: 'service', script: 'pm2-service.cjs', cwd, instances: 4, exec_mode: 'cluster', node_args };
      // A slow guest takes long to start a worker, and to stop one.
      const patience = { listen_timeout: 120_000, kill_timeout: 60_000, pmx: false };
      const apps = [{ ...app, ...patience, env: { PORT: port, VERBLINE_MS_TYPE } }];
      writeFileSync(join(PM2_HOME, 'apps.json'), JSON.stringify({ apps }));
      return pm2(command, join(PM2_HOME, 'apps.json'), '--update-env');
    };
    t.teardown(() => start(process.execPath, [resolve('pm2/bin/pm2'), 'kill'], { env: { PM2_HOME } }).ended);
    await deploy('start', '--no-warnings');

    const load = (flags) => {
      const client = start(process.execPath, [...flags, 'load.cjs', host, port], {
        cwd,
        env: { CEPH_CONF: '', VERBLINE_MS_TYPE },
      });
      t.teardown(() => client.child.kill('SIGKILL'));
      return client;
    };
    const clients = [load([]), load(['-r', 'verbline/register'])];
    await Promise.all(clients.map((client) => client.said(/plain/)));
    await deploy('reload', '-r verbline/register');
    await clients[1].said(new RegExp(type.replace('+', '.')));
    await deploy('reload', '--no-warnings');
    await clients[1].said(/async.*plain\n$/s);

    for (const { child } of clients) child.stdin.end();
    const outputs = await Promise.all(clients.map(({ ended }) => ended));
    const [plain, preloaded] = outputs.map(({ stdout }) => JSON.parse(stdout.trim().split('\n').pop()));
    t.comment(JSON.stringify({ plain, preloaded }));
    t.strictSame(Object.keys(plain).sort(), ['async+posix', 'plain']);
    t.strictSame(
      Object.keys(preloaded)
        .filter((answer) => answer !== 'async+posix')
        .sort(),
      [type, 'plain'],
    );
  });
}
