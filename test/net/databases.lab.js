// pg, ioredis and node-redis under the preload, to Debian's PostgreSQL and Redis behind one `verbline proxy`.
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import t from 'tap';
import { listening, start } from '../cli/processes.js';
import { certificateFor } from '../http/certificate.js';
import { ordinaryUser, rdmaSetups } from '../lab/devices.js';
import { checkCarried, preloaded } from './preload.js';

const POSTGRES = '/usr/lib/postgresql/15/bin';
const setups = rdmaSetups.filter(({ settings }) => !settings.ms_async_rdma_cm);
const folder = mkdtempSync(join(tmpdir(), 'verbline-databases-'));
const [data, pem, redisSocket] = ['data', 'server.pem', 'redis.sock'].map((name) => join(folder, name));
const { ca } = certificateFor(...setups.map(({ host }) => host));
writeFileSync(pem, ca, { mode: 0o600 });
for (const path of [folder, pem]) chownSync(path, ordinaryUser.uid, ordinaryUser.gid);
const run = (program, args) => start(program, args, { ...ordinaryUser, cwd: folder, env: { LC_ALL: 'C' } });

const redis = run('redis-server', ['--port', 0, '--unixsocket', redisSocket, '--save', '']);
const made = await run(`${POSTGRES}/initdb`, ['--no-sync', '--auth=trust', '--username=test', data]).ended;
t.equal(made.status, 0, 'initdb', { stderr: made.stderr });
const tls = ['--ssl=on', `--ssl_cert_file=${pem}`, `--ssl_key_file=${pem}`];
const postgres = run(`${POSTGRES}/postgres`, ['-D', data, '-h', '127.0.0.1', '-p', 5432, '-k', folder, '-F', ...tls]);
t.teardown(async () => {
  await Promise.all([redis.stop(), postgres.stop('SIGQUIT')]);
  rmSync(folder, { recursive: true });
});
await Promise.all([redis.said(/ready to accept connections/i), postgres.said(/ready to accept connections/)]);

const forwardings = setups.flatMap(({ type, host }) => [
  ...['--listen', `${type}://${host}:5432`, '--connect', '127.0.0.1:5432'],
  ...['--listen', `${type}://${host}:6379`, '--connect', redisSocket],
  ...['--allow', `${host}/24`],
]);
await listening(t, ['proxy', ...forwardings]);

for (const { name, type, host } of setups) {
  await t.test(name, async (t) => {
    const env = { VERBLINE_MS_TYPE: type, VERBLINE_MS_ROUTES: `${host}:5432,${host}:6379`, PEM: ca };
    checkCarried(t, await preloaded(['databases.js', host, 5432, 6379], env), type, 4 * 2);
  });
}
