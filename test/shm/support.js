import { fork } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { createTransport } from 'verbline';

export const [KiB, MiB] = [2 ** 10, 2 ** 20];
export const host = '127.0.0.1';
export const isFull = process.env.VERBLINE_SCENARIOS === 'full';

/** A transport that closes with the test, and keeps its warnings. */
export async function open(t, settings = {}, type = 'async+shm', backends = []) {
  const warnings = [];
  const options = { backends, onWarning: (warning) => warnings.push(warning) };
  const transport = await createTransport(type, { ms_close_timeout: 0, ...settings }, options);
  t.teardown(() => transport.close());
  return { transport, warnings };
}

export const echo = (connection) => connection.on('error', () => {}).pipe(connection);

export async function serve(transport, onConnection = echo, options = {}) {
  const listener = await transport.listen({ host, allowHalfOpen: true, ...options });
  return listener.on('connection', onConnection).address().port;
}

/** Whether random bytes come back whole. It ends the connection. */
export async function echoes(connection, bytes = 300 * KiB) {
  const sent = randomBytes(bytes);
  return sent.equals(await buffer(connection.end(sent)));
}

export const closeOf = (connection) =>
  new Promise((resolve) => connection.on('error', () => {}).once('close', resolve));

export const failureOf = (promise) =>
  promise.then(
    () => undefined,
    (error) => error,
  );

/** Runs one of peer-main.js's roles. `answer` is its first message. */
export async function startPeer(t, role, options = {}) {
  const child = fork(new URL('peer-main.js', import.meta.url), [role, JSON.stringify(options)]);
  t.teardown(() => child.kill('SIGKILL'));
  const exited = once(child, 'exit');
  const failed = once(child, 'close').then(([status]) => [new Error(`${role} ended with ${status}`)]);
  const [answer] = await Promise.race([once(child, 'message'), failed]);
  if (answer instanceof Error) throw answer;
  return { child, answer, exited };
}

/** What a process holds: descriptors, mappings of connections, and the bytes of those that are in memory. */
export function resourcesOf(pid = 'self') {
  const sizes = [...readFileSync(`/proc/${pid}/smaps`, 'utf8').matchAll(/memfd:verbline-shm.*?\nRss: +(\d+)/gs)];
  const resident = sizes.reduce((sum, [, size]) => sum + size * KiB, 0);
  return { descriptors: readdirSync(`/proc/${pid}/fd`).length, mappings: sizes.length, resident };
}
