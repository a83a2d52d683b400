import { readdirSync, readFileSync } from 'node:fs';

import { startPeer } from '../scenarios/harness/scenario.js';
import { KiB, transportFor } from '../traffic.js';

export { closed, echoes, failureOf, KiB, MiB } from '../traffic.js';
export const host = '127.0.0.1';
export const isFull = process.env.VERBLINE_SCENARIOS === 'full';

/** A transport that closes with the test, and keeps its warnings. */
export async function open(t, settings = {}, type = 'async+shm', backends = []) {
  const transport = await transportFor(t, { type, backends }, { ms_close_timeout: 0, ...settings });
  return { transport, warnings: transport.warnings };
}

export const echo = (connection) => connection.on('error', () => {}).pipe(connection);

export async function serve(transport, onConnection = echo, options = {}) {
  const listener = await transport.listen({ host, allowHalfOpen: true, ...options });
  return listener.on('connection', onConnection).address().port;
}

/** Has another process play one of the roles in roles.js. `answer` is what that gives. */
export async function startRole(t, role, options = {}) {
  const child = await startPeer(t);
  const play = async (self, module, ...args) => (await import(module)).play(self, ...args);
  const answer = await child.run(play, new URL('roles.js', import.meta.url).href, role, options);
  return { child, answer, exited: child.exited };
}

/** What a process holds: descriptors, mappings of connections, and the bytes of those that are in memory. */
export function resourcesOf(pid = 'self') {
  const sizes = [...readFileSync(`/proc/${pid}/smaps`, 'utf8').matchAll(/memfd:verbline-shm.*?\nRss: +(\d+)/gs)];
  const resident = sizes.reduce((sum, [, size]) => sum + size * KiB, 0);
  return { descriptors: readdirSync(`/proc/${pid}/fd`).length, mappings: sizes.length, resident };
}
