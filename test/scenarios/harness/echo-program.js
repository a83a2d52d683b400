// Runs the two halves of programs/echo.js.
import { createInterface } from 'node:readline';
import { MiB, program, resourcesOf, startNode } from './scenario.js';

function start(t, args, prefix) {
  const child = startNode(t, [program('echo'), ...args], { prefix, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return Object.assign(child, { nextLine: async () => (await lines.next()).value });
}

export async function startServer(t, { type, host }, prefix) {
  const server = start(t, [type, host], prefix);
  return Object.assign(server, { port: await server.nextLine() });
}

export async function startClient(t, { type, peer }, port, mebibytes, prefix) {
  const client = start(t, [type, peer, port, mebibytes], prefix);
  t.equal(await client.nextLine(), 'connected');
  return client;
}

export function checkQueuePairs(t, { device }, { pid }) {
  const shown = resourcesOf(pid, 'qp').map(({ ifname, type, state }) => ({ ifname, type, state }));
  t.same(shown, device ? [{ ifname: device, type: 'RC', state: 'RTS' }] : [], 'what `rdma res show qp` shows');
}

export async function checkEcho(t, client, mebibytes) {
  client.stdin.end();
  const { bytes, sent, received } = JSON.parse(await client.nextLine());
  t.equal(bytes, mebibytes * MiB);
  t.equal(received, sent, 'the SHA-256 digests are equal');
  t.equal(await client.exited, 0);
}
