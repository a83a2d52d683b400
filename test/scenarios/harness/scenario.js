// What a scenario's own process uses: support.js, transports that close with the test, and peers.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { createTransport } from 'verbline';
import { isFull, rdmaSetups } from '../../lab/devices.js';
import { leftSince, resourceCounts } from './resources.js';

export * from '../../lab/devices.js';
export * from './support.js';

const peerMain = fileURLToPath(new URL('peer-main.js', import.meta.url));

/** Ends a scenario that hangs. */
const timeout = 1000 * (process.env.VERBLINE_SCENARIO_SECONDS ?? (isFull ? 1800 : 600));

export const program = (name) => fileURLToPath(new URL(`../programs/${name}.js`, import.meta.url));

/** Some releases outlast `close()`, such as that of an unanswered iWARP dial. The next test must not count them. */
function endWithNothingLeft(t) {
  // Node and librdmacm keep descriptors from their first use on.
  const { descriptors: _, ...before } = resourceCounts();
  // The first teardown runs last.
  t.teardown(async () => assert.deepEqual(await leftSince(before), {}, 'the scenario left something behind'));
}

/** A test for each set-up. A file's first argument, if any, is a pattern for the names of the tests to run. */
export function scenario(t, name, body, setups = rdmaSetups) {
  // Otherwise tap ends a file that is run by hand after 30 s.
  t.setTimeout(0);
  for (const setup of setups) {
    const title = `${setup.name}: ${name}`;
    if (!new RegExp(process.argv[2] ?? '').test(title)) continue;
    t.test(title, { timeout }, (t) => {
      endWithNothingLeft(t);
      return body(t, setup);
    });
  }
}

/** Starts Node, behind `prefix` if there is one. It is killed with the test. */
export function startNode(t, args, { prefix = [], ...options } = {}) {
  const [command, ...rest] = [...prefix, process.execPath, ...args];
  const child = spawn(command, rest, { stdio: ['ignore', 'pipe', 'inherit'], ...options });
  child.exited = new Promise((resolve) => child.once('exit', (status, signal) => resolve(status ?? signal)));
  t.teardown(() => {
    child.kill('SIGKILL');
    return child.exited;
  });
  return child;
}

/**
 * Starts another process, or with `thread` a worker. `peer.run((self, ...args) => {}, ...args)` runs a function there.
 * Only its text travels, so it may use its arguments and the names in support.js, and it keeps what it needs later on `self`.
 * Given a set-up, `self` starts with `transport` and `host`.
 */
export async function startPeer(t, setup, { settings, thread, flags = [], stderr = 'inherit', ...options } = {}) {
  const stdio = ['ignore', 'inherit', stderr, 'ipc'];
  const peer = thread
    ? new Worker(peerMain)
    : startNode(t, [...flags, peerMain], { stdio, serialization: 'advanced', ...options });
  if (thread) t.teardown(() => peer.terminate());
  const calls = new Map();
  let lastId = 0;
  peer.on('message', ({ id, result, error }) => {
    if (error) calls.get(id).reject(Object.assign(new Error(), error));
    else calls.get(id).resolve(result);
    calls.delete(id);
  });
  peer.on('exit', (status, signal) => {
    for (const { reject } of calls.values()) reject(new Error(`the peer ended with ${status ?? signal}`));
  });
  peer.run = (task, ...args) =>
    new Promise((resolve, reject) => {
      calls.set(++lastId, { resolve, reject });
      peer[thread ? 'postMessage' : 'send']({ id: lastId, source: String(task), args });
    });
  if (setup) await useSetup(peer, setup, settings);
  return peer;
}

/** Gives a peer a new transport, after closing the one that it had. */
export function useSetup(peer, setup, moreSettings) {
  const open = async (self, { type, host }, settings) => {
    await self.transport?.close();
    self.host = host;
    self.warnings = [];
    self.transport = await createTransport(type, settings, { onWarning: (warning) => self.warnings.push(warning) });
  };
  return peer.run(open, setup, { ...setup.settings, ...moreSettings });
}
