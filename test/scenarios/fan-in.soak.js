// A server restarts and all its clients return at once. None may time out, hang, or get wrong bytes.
import { createHash } from 'node:crypto';
import t from 'tap';
import { createTransport } from 'verbline';
import {
  asOrdinaryUser,
  checkNoRnr,
  clampDevices,
  eventually,
  isFull,
  KiB,
  MiB,
  patternAt,
  profiles,
  rdmaSetups,
  resourcesOf,
  scenario,
  serve,
  serveEcho,
  startPeer,
  times,
  useSetup,
  usualSetups,
} from './harness/scenario.js';

const [SERVERS, CLIENTS, CONNECTIONS_TO_EACH] = [4, 53, 8];

// Each file lives on one server, and each connection reads two.
const smallSizes = [0, 1, 40, 41, 760, 761, 4096, 9000, 20_000, 64 * KiB, 70_000];
const tree = times(2 * SERVERS * CONNECTIONS_TO_EACH, (index) => ({
  offset: index * 1009,
  size: { 5: MiB + 5, 38: 300_000 }[index] ?? smallSizes[index % smallSizes.length],
}));
const expected = tree.reduce((hash, { offset, size }) => hash.update(patternAt(offset, size)), createHash('sha256'));
const digest = expected.digest('hex');

/** A request is one byte, the file's number. The answer is its size and then its bytes. */
async function serveTree(self, tree) {
  self.errors = [];
  const listener = await serve(self.transport, self.host, (connection) => {
    connection.on('error', (error) => self.errors.push(error.message));
    connection.on('data', (numbers) => {
      for (const { offset, size } of Array.from(numbers, (number) => tree[number])) {
        connection.write(new Uint8Array(Uint32Array.of(size).buffer));
        connection.write(patternAt(offset, size));
      }
    });
  });
  return listener.at;
}

async function connectToAll(self, servers, each) {
  const dials = times(each * servers.length, (index) => self.transport.connect(servers[index % servers.length]));
  self.connections = await Promise.all(dials);
}

async function readTree({ connections }, fileCount) {
  const files = [];
  const readShare = async (connection, first) => {
    const chunks = connection[Symbol.asyncIterator]();
    for (let number = first; number < fileCount; number += connections.length) {
      connection.write(Uint8Array.of(number));
      const parts = [];
      for (let held = 0; held < 4 || held < 4 + Buffer.concat(parts, 4).readUInt32LE(); held += parts.at(-1).length) {
        parts.push((await chunks.next()).value);
      }
      files[number] = Buffer.concat(parts).subarray(4);
    }
  };
  await Promise.all(connections.map(readShare));
  return Buffer.from(await crypto.subtle.digest('SHA-256', Buffer.concat(files))).toString('hex');
}

/** A program's whole life, from making its transport. Gives how each connection ended. */
async function dialAndEcho(_self, { type, settings }, at, count) {
  const transport = await createTransport(type, settings);
  const sent = patternAt(process.pid, 300_000);
  const echoOnce = async () => {
    const connection = await transport.connect(at);
    return Buffer.concat(await connection.end(sent).toArray()).equals(sent) ? 'echoed' : 'changed';
  };
  const outcomes = await Promise.all(times(count, () => echoOnce().catch((error) => error.message)));
  await transport.close();
  return outcomes;
}

// The same processes serve every variant, since starting them costs more than the reading.
const start = () => startPeer(t, undefined, { prefix: asOrdinaryUser, flags: ['--max-semi-space-size=1'] });
const servers = await Promise.all(times(SERVERS, start));
const clients = await Promise.all(times(CLIENTS, start));
const runOn = (peers, ...task) => Promise.all(peers.map((peer) => peer.run(...task)));
// Their start counts against no variant's time.
await runOn([...clients, ...servers], () => {});

const fanIn = (profile) => async (t, setup) => {
  const everyone = [...clients, ...servers];
  if (profile) await runOn(everyone, (_, profile) => clampDevices(profile), profile);
  await Promise.all(everyone.map((peer) => useSetup(peer, setup)));
  const addresses = await runOn(servers, serveTree, tree);
  // One client after another: the guest's one CPU stands in for 57 machines, and cannot make all dials within one deadline.
  for (const client of clients) await client.run(connectToAll, addresses, CONNECTIONS_TO_EACH);
  t.equal(resourcesOf(servers[0].pid, 'qp').length, 424, 'queue pairs at a server');

  t.same(await runOn(clients, readTree, tree.length), Array(CLIENTS).fill(digest), 'every client has the one digest');
  const report = ({ transport, errors, warnings }) => {
    const { connections, rdma } = transport.stats();
    return { connections, errors, warnings, refused: rdma.refused, limit: rdma.pinnedLimit };
  };
  const healthy = { connections: 424, errors: [], warnings: [], refused: 0, limit: 8 * MiB };
  t.same(await runOn(servers, report), Array(SERVERS).fill(healthy));
  checkNoRnr(t, setup);

  await runOn(clients, ({ transport }) => transport.close());
  const unpinned = ({ transport }) => eventually(() => transport.stats().rdma.pinnedBytes === 0);
  t.same(await runOn(servers, unpinned), Array(SERVERS).fill(true), 'the servers are left with nothing pinned');
  await runOn(servers, ({ transport }) => transport.close());
};

async function dialAtOnce(t, setup) {
  const [server] = servers;
  await useSetup(server, setup);
  const at = await server.run(serveEcho);
  const outcomes = (await runOn(clients, dialAndEcho, setup, at, CONNECTIONS_TO_EACH)).flat();
  t.same(outcomes, Array(CLIENTS * CONNECTIONS_TO_EACH).fill('echoed'));
  await server.run(({ transport }) => transport.close());
}

scenario(t, '53 clients dial 8 connections each at once, and echo 300 KB on each', dialAtOnce, usualSetups);

// By default the first two run on one set-up each. The last takes as long as both, and is left to a full run.
const [overTcp, , siw] = rdmaSetups;
const on = (...setups) => (isFull ? rdmaSetups : setups);
scenario(t, '53 clients read one tree from 4 servers, with default settings', fanIn(), on(overTcp));
scenario(t, "and within the X722's limits", fanIn(profiles.X722), on(siw));
scenario(t, 'and with one scatter entry, no inline and depth 4', fanIn(profiles.minimal), on());
