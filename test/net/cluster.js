// Four workers share one port, each listening in another way. The first to listen is killed and replaced under load.
import cluster from 'node:cluster';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { createTransport } from 'verbline';
import { createAgent } from 'verbline/http';
import { ownPorts } from '../ports.js';
import { eventually } from '../wait.js';

export function testCluster(t, { name, type, settings, host }) {
  return t.test(`${name}: workers share a port, and one dies unnoticed by the clients of the others`, async (t) => {
    const [port] = await ownPorts(1);
    const all = { ms_type: type, ms_routes: `${host}:${port}`, ...settings };
    const variables = Object.entries(all).map(([key, value]) => [`VERBLINE_${key.toUpperCase()}`, value]);
    const env = {
      ...Object.fromEntries(variables),
      HOST: host,
      PORT: port,
      SETTINGS: JSON.stringify(all),
      CEPH_CONF: '/dev/null',
    };
    const start = async (way) => {
      const exec = fileURLToPath(new URL('programs/worker.js', import.meta.url));
      cluster.setupPrimary({
        exec,
        cwd: fileURLToPath(new URL('.', import.meta.url)),
        execArgv: way === 'preload' ? ['--import', 'verbline/register'] : [],
      });
      const worker = cluster.fork({ ...env, WAY: way });
      t.teardown(() => worker.process.kill('SIGKILL'));
      const [address] = await once(worker, way === 'listen' ? 'message' : 'listening');
      if (way !== 'listen') t.has(address, { address: host, port }, `the primary hears that ${way} listens`);
      return worker;
    };
    const victim = await start('serve');
    const others = await Promise.all(['attach', 'preload', 'listen'].map(start));

    const transport = await createTransport(type, settings);
    t.teardown(() => transport.close());
    const served = new Map();
    const answers = new Set();
    const get = async (agent) => {
      const [id, ...rest] = (await text((await once(http.get({ host, port, agent }), 'response'))[0])).split(' ');
      served.set(Number(id), (served.get(Number(id)) ?? 0) + 1);
      answers.add(rest.join(' '));
      return Number(id);
    };
    const agents = new Map();
    await eventually(async () => {
      const agent = createAgent(transport, { maxSockets: 1 });
      const id = await get(agent);
      agents.get(id)?.destroy();
      return agents.set(id, agent).size === 4;
    }, 'each worker has a connection');

    let isRunning = true;
    const failures = [];
    const loads = others.map(async ({ id }) => {
      while (isRunning) {
        const answer = await get(agents.get(id)).catch((error) => error.code);
        if (answer !== id) failures.push(answer);
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
    });
    victim.process.kill('SIGKILL');
    await once(victim, 'exit');
    const fresh = createAgent(transport, { keepAlive: false });
    for (let count = 0; count < 6; count++) await get(fresh).catch((error) => failures.push(error.message));
    const replacement = await start('attach');
    await eventually(async () => (await get(fresh)) === replacement.id, 'the replacement is given connections');
    isRunning = false;
    await Promise.all(loads);
    t.strictSame(failures, [], 'no request failed, on old connections or on new ones');
    t.strictSame([...answers], [`${port} ${type}`], 'each came to the shared port, by this backend');

    agents.get(others[2].id).destroy();
    const exits = await Promise.all([...others, replacement].map((worker) => once(worker.disconnect(), 'exit')));
    t.strictSame(
      exits.map(([status]) => status),
      [0, 0, 0, 0],
      'disconnect() closes their listeners and idle connections',
    );
    await t.rejects(get(fresh), { code: 'ECONNREFUSED' });
  });
}
