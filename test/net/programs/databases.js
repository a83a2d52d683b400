// Knows nothing of verbline. Each client sends 1 MiB to its database and gets it back. Usage: HOST PG_PORT REDIS_PORT
import assert from 'node:assert/strict';
import { Redis } from 'ioredis';
import pg from 'pg';
import { createClient } from 'redis';

const [host, pgPort, redisPort] = [process.argv[2], ...process.argv.slice(3).map(Number)];
const text = '0123456789abcdef'.repeat(65536);

for (const ssl of [false, { ca: process.env.PEM, host }]) {
  const client = new pg.Client({ host, port: pgPort, user: 'test', database: 'postgres', ssl });
  await client.connect();
  const { rows } = await client.query('select $1::text as text, ssl from pg_stat_ssl where pid = pg_backend_pid()', [
    text,
  ]);
  assert.ok(rows[0].text === text);
  assert.equal(rows[0].ssl, Boolean(ssl));
  await client.end();
}

for (const client of [
  new Redis({ host, port: redisPort }),
  await createClient({ socket: { host, port: redisPort } }).connect(),
]) {
  await client.set('key', text);
  assert.ok((await client.get('key')) === text);
  await client.del('key');
  await client.quit();
}
