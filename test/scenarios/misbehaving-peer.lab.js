// One peer sends nonsense, and the server crashes, hangs, or shows it memory that is not its own.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { connect, createServer } from 'node:net';
import t from 'tap';
import { encodeAddress } from '../../packages/rdma/dist/tcp/own-records.js';
import { nativeProvider } from '../../packages/verbs/dist/index.js';
import { encodeText, Kind } from '../../packages/verbs/dist/protocol/records.js';
import { encodeHandshake } from '../../packages/verbs/dist/wire/stream/handshake.js';
import { Field } from '../../packages/verbs/dist/wire/stream/message.js';
import { watchDevices } from './harness/faulty-peer.js';
import {
  closed,
  connectedPair,
  echo,
  eventually,
  failureOf,
  leftSince,
  MiB,
  once,
  oneForEachDevice,
  patternAt,
  rdmaSetups,
  readPattern,
  resourceCounts,
  resourcesOf,
  roundTrip,
  scenario,
  serve,
  transportFor,
  whole,
  write,
} from './harness/scenario.js';

/** A server with one honest connection, which must still work when the test ends. */
async function serverWithNeighbour(t, setup, settings) {
  const transport = await transportFor(t, setup, settings);
  const listener = await serve(transport, setup.host);
  const [neighbour, accepted] = await connectedPair(transport, listener);
  echo(accepted);
  const before = resourceCounts();
  const checkUnharmed = async () => {
    t.same(await leftSince(before), {}, 'nothing is left behind');
    t.equal(await roundTrip(neighbour, 2 * MiB), 2 * MiB, 'the other connection is unharmed');
  };
  return { transport, listener, neighbour, checkUnharmed };
}

/** Sends `data` where a hello belongs, and resolves once the server has disconnected. */
function rawClient(at, data) {
  const socket = connect(at, () => socket.write(data));
  return closed(socket.resume());
}

/** Asks rdma-cm for a connection, and gives the event that ends the try. */
async function askCm(host, port, data) {
  const channel = nativeProvider().openCm(() => {});
  const id = channel.createId();
  const event = await new Promise((resolve) => {
    id.onEvent = (event) => {
      if (event.kind === 'address-resolved') id.resolveRoute(5000);
      else if (event.kind === 'route-resolved')
        id.connect({ qpNumber: 9000, data, reads: 1, retryCount: 1, rnrRetry: 0 });
      else resolve(event);
    };
    id.resolveAddress(host, port, undefined, 5000);
  });
  channel.close();
  return event;
}

const limits = { depth: 64, slotBytes: 4096, mtu: 1024, probe: { address: 0, key: 0 } };

scenario(t, 'garbage or silence during set-up', async (t, setup) => {
  const { listener, checkUnharmed } = await serverWithNeighbour(t, setup, { ms_connection_ready_timeout: 2 });
  const refusals = [];
  const note = ({ error }) => refusals.push(error);
  subscribe('verbline:connection:refused', note);
  t.teardown(() => unsubscribe('verbline:connection:refused', note));
  const byCm = setup.type === 'async+iwarp' || setup.settings.ms_async_rdma_cm;
  const hello = encodeText(Kind.hello, `${setup.type}${byCm ? ' by rdma-cm' : ''}`);
  const gid = Buffer.from('00000000000000000000ffffc0000201', 'hex');
  const address = encodeAddress({ qpNumber: 77, psn: 0, lid: 0, link: 'RoCE v2', gid });
  const asking = (limits) => Buffer.concat([hello, address, encodeHandshake('request', limits)]);
  const openings = [
    [Buffer.from('\x1b[2Jrecord\n'), 'ERR_VERBLINE_TYPE_MISMATCH'],
    [encodeText(Kind.hello, '\x1b[2J'), 'ERR_VERBLINE_TYPE_MISMATCH'],
    [patternAt(0, MiB), 'ERR_VERBLINE_TYPE_MISMATCH'],
    [Buffer.from(hello).fill(1, 4, 5), 'EPROTONOSUPPORT'],
    [asking({ ...limits, depth: 0 }), byCm ? 'ETIMEDOUT' : 'EPROTO'],
    // A proper handshake, and then nothing over RDMA.
    [asking(limits), 'ETIMEDOUT'],
    [Buffer.alloc(0), 'ETIMEDOUT'],
  ];
  await Promise.all(openings.map(([data]) => rawClient(listener.at, data)));
  await eventually(() => refusals.length === openings.length);
  t.same(refusals.map(({ code }) => code).sort(), openings.map(([, code]) => code).sort());
  t.notMatch(refusals.map(({ message }) => message).join(), /\p{Cc}/u, "the peer's text is escaped");
  await checkUnharmed();
});

scenario(
  t,
  "rdma-cm's port takes nobody who lacks an invitation's secret",
  async (t, setup) => {
    const { listener, checkUnharmed } = await serverWithNeighbour(t, setup);
    listener.on('connection', () => t.fail('a stranger was accepted'));
    const socket = connect(listener.at);
    socket.write(encodeText(Kind.hello, `${setup.type} by rdma-cm`));
    const [invitation] = await once(socket, 'data');
    const data = Buffer.concat([Buffer.alloc(16), encodeHandshake('request', limits)]);
    const answer = await askCm(setup.host, invitation.readUInt16LE(8), data);
    t.match([answer.kind, String(answer.data)], ['rejected', /only dials that began/]);
    socket.destroy();
    await checkUnharmed();
  },
  rdmaSetups.filter(({ settings }) => settings.ms_async_rdma_cm),
);

scenario(
  t,
  "a server's reason for refusing is escaped",
  async (t, setup) => {
    const answer = encodeText(Kind.refuse, '\x1b[2J\nfine');
    const server = createServer((socket) => socket.on('error', () => {}).once('data', () => socket.write(answer)));
    t.teardown(() => server.close());
    await once(server.listen(0, setup.host), 'listening');
    const transport = await transportFor(t, setup);
    const { message } = await failureOf(transport.connect({ host: setup.host, port: server.address().port }));
    t.match(message, /the peer said: \P{Cc}+fine\P{Cc}*$/u);
  },
  oneForEachDevice,
);

const setting = (field, value) => (message) => void message.fill(value, field, field + 1);

/** How the faulty peer alters its messages, and the error at the server. */
const faults = {
  'more credits than the depth': [(message) => message.set([255, 12], Field.largeCredits), /^EPROTO .*credits/],
  'a slot of 2 GiB': [(message) => message.set([1, 31], Field.largeCredits), /^EPROTO .*slot/],
  'a count of bytes that were never sent': [setting(Field.received + 3, 0x7f), /^EPROTO .*acknowledged/],
  'half a header': [() => 4, /^EPROTO .*4 bytes/],
  'a message longer than its slot': [() => 1000, /^ECONNRESET/],
};

scenario(t, 'a faulty peer harms only its own connection', async (t, setup) => {
  const watch = watchDevices(t);
  const { transport, listener, checkUnharmed } = await serverWithNeighbour(t, setup);
  for (const [fault, [send, expected]] of Object.entries(faults)) {
    const hooks = watch.nextDialer({});
    const [faulty, victim] = await connectedPair(transport, listener);
    hooks.send = send;
    faulty.write(patternAt(0, 10));
    const [{ bytes, ended }] = await Promise.all([readPattern(victim), closed(faulty.resume())]);
    t.match(`${victim.errored?.code} ${victim.errored?.message}`, expected, fault);
    t.same([bytes, ended], [0, false], 'and nothing of it is delivered');
  }
  await checkUnharmed();
});

scenario(
  t,
  'a peer can read nothing but the byte that its probes read',
  async (t, setup) => {
    const watch = watchDevices(t);
    const settings = { ms_async_rdma_keepalive_interval: 0.25 };
    const { transport, listener, checkUnharmed } = await serverWithNeighbour(t, setup, settings);
    /** Says whether the device let a probe read there. A second probe follows only one that succeeded. */
    const canRead = async (byte) => {
      const hooks = watch.nextDialer({});
      const [thief, server] = await connectedPair(transport, listener);
      const closing = Promise.all([closed(thief.resume()), closed(server.resume())]);
      let probes = 0;
      hooks.read = () => {
        if (++probes === 2) thief.end();
        return byte;
      };
      await closing;
      return probes > 1;
    };

    const pools = [...watch.pools];
    const [probed] = pools.filter(({ bytes }) => bytes.length === 1);
    t.ok(await canRead(probed), 'the way of trying works');
    t.notOk(await canRead({ key: probed.key, address: probed.address + 1 }), 'but not on the next byte');
    t.equal(resourcesOf(process.pid, 'mr').length, pools.length, 'the kernel knows of no other memory');
    for (const pool of pools.filter((each) => each !== probed)) t.notOk(await canRead(pool), 'and no pool is open');
    await checkUnharmed();
  },
  oneForEachDevice,
);

scenario(
  t,
  'a peer is never sent stale pool contents',
  async (t, setup) => {
    const watch = watchDevices(t);
    const transport = await transportFor(t, setup);
    const listener = await serve(transport, setup.host);
    const SECRET = 0xa5;
    const [confidant] = await connectedPair(transport, listener.once('connection', echo));
    await write(confidant.resume(), Buffer.alloc(4 * MiB, SECRET));
    await closed(confidant.end());

    watch.nextDialer({});
    const [client, server] = await connectedPair(transport, listener);
    const sent = [];
    watch.onSend = (message) => sent.push(Buffer.from(message));
    const reading = readPattern(server);
    client.resume().end(patternAt(0, 2 * MiB));
    for (const length of [1, 100, 5000, 70_000, 2 * MiB]) server.write(Buffer.alloc(length));
    t.same(await reading, whole(2 * MiB));
    const leaks = sent.filter((message) => message.includes(Buffer.alloc(3, SECRET)));
    t.same([leaks.length, sent.length > 10], [0, true], `of ${sent.length} messages`);
  },
  oneForEachDevice,
);
