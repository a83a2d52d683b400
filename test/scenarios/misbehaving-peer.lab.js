// One peer sends nonsense, and the server crashes, hangs, or shows it memory that is not its own.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { connect, createServer } from 'node:net';
import t from 'tap';
import { encodeRefusal, nativeProvider } from '../../packages/verbs/dist/index.js';
import { Field, HEADER_BYTES, Type } from '../../packages/verbs/dist/protocol/v1/message.js';
import { encodeRecord } from '../model/handshake.js';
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
  readPattern,
  resourceCounts,
  resourcesOf,
  roundTrip,
  scenario,
  serve,
  transportFor,
  whole,
  withRead,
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

/** iWARP's first message on TCP, as in RFC 6581, which carries our handshake or refusal. */
function mpaFrame(kind, flags, data) {
  const [enhanced, revision, readDepths] = [0x10, 2, [0, 1, 0, 1]];
  const header = Buffer.of(flags | enhanced, revision, 0, readDepths.length + data.length, ...readDepths);
  return Buffer.concat([Buffer.from(`MPA ID ${kind} Frame`), header, data]);
}
const MPA_REJECT = 0x20;

/** Each sends `data` where a handshake belongs, and resolves once the server has disconnected. */
const rawClients = {
  tcp: (at, data) =>
    closed(
      connect(at)
        .resume()
        .on('connect', function () {
          this.write(data);
        }),
    ),
  mpa: (at, data) => rawClients.tcp(at, mpaFrame('Req', 0, data)),
  // The kernel itself rejects a second request from one queue pair.
  async cm(at, data, qpNumber) {
    const channel = nativeProvider().openCm(() => {});
    const id = channel.createId();
    channel.setRef(true);
    await new Promise((resolve) => {
      id.onEvent = ({ kind }) => {
        if (kind === 'address-resolved') id.resolveRoute(5000);
        else if (kind === 'route-resolved') id.connect({ qpNumber, data, reads: 1, retryCount: 1, rnrRetry: 0 });
        else if (kind !== 'connect-response') resolve();
      };
      id.resolveAddress(at.host, at.port, undefined, 5000);
    });
    channel.close();
  },
};

const limits = {
  depth: 64,
  baseSlots: 4,
  baseSlotBytes: 768,
  slotBytes: 4096,
  reads: 1,
  advertisements: 1,
  readBytes: 0,
  mtu: 1024,
};

scenario(t, 'garbage or silence during set-up', async (t, setup) => {
  const { listener, checkUnharmed } = await serverWithNeighbour(t, setup, { ms_connection_ready_timeout: 2 });
  const refusals = [];
  const note = ({ error }) => refusals.push(error);
  subscribe('verbline:connection:refused', note);
  t.teardown(() => unsubscribe('verbline:connection:refused', note));
  const way = (setup.type === 'async+iwarp' && 'mpa') || (setup.settings.ms_async_rdma_cm && 'cm') || 'tcp';
  const byCm = way !== 'tcp';
  const gid = Buffer.from('00000000000000000000ffffc0000201', 'hex');
  const address = byCm ? undefined : { qpNumber: 77, psn: 0, lid: 0, link: 'RoCE v2', gid };
  const handshakes = [
    [Buffer.from('\x1b[2Jrecord\n'), 'ERR_VERBLINE_TYPE_MISMATCH'],
    [patternAt(0, byCm ? 50 : MiB), 'ERR_VERBLINE_TYPE_MISMATCH'],
    [encodeRecord('request', { limits: { ...limits, depth: 0 }, address }), 'EPROTO'],
    // A proper handshake, and then nothing over RDMA.
    [encodeRecord('request', { limits, address }), 'ETIMEDOUT'],
    [Buffer.alloc(0), byCm ? 'ERR_VERBLINE_TYPE_MISMATCH' : 'ETIMEDOUT'],
  ];
  // On iWARP the kernel itself rejects what is no MPA frame, and tells us nothing.
  const unframed = way === 'mpa' ? [patternAt(0, MiB), Buffer.alloc(0)] : [];
  await Promise.all([
    ...handshakes.map(([data], index) => rawClients[way](listener.at, data, 9000 + index)),
    ...unframed.map((data) => rawClients.tcp(listener.at, data)),
  ]);
  await eventually(() => refusals.length === handshakes.length);
  t.same(refusals.map(({ code }) => code).sort(), handshakes.map(([, code]) => code).sort());
  t.notMatch(refusals.map(({ message }) => message).join(), /\p{Cc}/u, "the peer's text is escaped");
  await checkUnharmed();
});

scenario(
  t,
  "a server's reason for refusing is escaped",
  async (t, setup) => {
    const refusal = encodeRefusal('\x1b[2J\nfine');
    const answer = setup.type === 'async+iwarp' ? mpaFrame('Rep', MPA_REJECT, refusal) : refusal;
    const server = createServer((socket) => socket.on('error', () => {}).once('data', () => socket.write(answer)));
    t.teardown(() => server.close());
    await once(server.listen(0, setup.host), 'listening');
    const transport = await transportFor(t, setup);
    const { message } = await failureOf(transport.connect({ host: setup.host, port: server.address().port }));
    t.match(message, /the peer said: \P{Cc}+fine\P{Cc}*$/u);
  },
  oneForEachDevice,
);

const inAdvertisement = (change) => (message) =>
  void (message[Field.type] === Type.advertisement && change(message.subarray(HEADER_BYTES)));
const setting = (field, value) => (message) => void message.fill(value, field, field + 1);

/** What the faulty peer writes, how it alters its messages, and the error at the server. */
const faults = {
  'more credits than the depth': [10, setting(Field.baseCredits, 255), /^EPROTO .*credits/],
  'a slot of 2^40 bytes': [10, (message) => message.set([1, 40], Field.largeCredits), /^EPROTO .*slot/],
  'an answer to no advertisement': [10, setting(Field.readsCompleted, 1), /^EPROTO .*advertisement/],
  'an unknown type': [10, setting(Field.type, 99), /^EPROTO .*type 99/],
  'half a header': [10, () => 4, /^EPROTO .*4 bytes/],
  'a message longer than its slot': [10, () => 1000, /^ECONNRESET/],
  'a huge advertisement': [
    MiB,
    inAdvertisement((advertisement) => advertisement.writeUInt32LE(2 ** 32 - 1, 12)),
    /^EPROTO .*advertised 4294967295/,
  ],
  'a bad remote key': [
    MiB,
    inAdvertisement((advertisement) => advertisement.writeUInt32LE(0x7654321, 8)),
    /^ECONNRESET/,
  ],
  'an advertisement beyond its region': [
    MiB,
    inAdvertisement((advertisement) => advertisement.writeBigUInt64LE(advertisement.readBigUInt64LE() + 1n)),
    /^ECONNRESET/,
  ],
};

scenario(t, 'a faulty peer harms only its own connection', async (t, setup) => {
  const watch = watchDevices(t);
  const { transport, listener, checkUnharmed } = await serverWithNeighbour(t, withRead(setup));
  for (const [fault, [length, send, expected]] of Object.entries(faults)) {
    const hooks = watch.nextDialler({});
    const [faulty, victim] = await connectedPair(transport, listener);
    hooks.send = send;
    faulty.write(patternAt(0, length));
    const [{ bytes, ended }] = await Promise.all([readPattern(victim), closed(faulty.resume())]);
    t.match(`${victim.errored?.code} ${victim.errored?.message}`, expected, fault);
    t.same([bytes, ended], [0, false], 'and nothing of it is delivered');
  }
  await checkUnharmed();
});

scenario(
  t,
  'a peer can read only what is in a zero-copy transfer at that moment',
  async (t, setup) => {
    const watch = watchDevices(t);
    const { transport, listener, checkUnharmed } = await serverWithNeighbour(t, withRead(setup));
    /** Gets an advertisement of 1 MiB, and reads 100 bytes elsewhere instead. Gives whether the device allowed it. */
    const canRead = async ({ address, key }) => {
      watch.nextDialler({ read: () => ({ address, key, length: 100 }) });
      const [thief, server] = await connectedPair(transport, listener);
      const [{ bytes }] = await Promise.all([readPattern(thief), closed(server.end(patternAt(0, MiB)).resume())]);
      return bytes > 0;
    };

    const [pool] = watch.pools;
    const keys = resourcesOf(process.pid, 'mr').map(({ rkey }) => Number(rkey));
    const exposed = watch.device.expose(pool.bytes, 2 ** 40);
    t.ok(await canRead(exposed), 'the way of trying works on memory that is exposed');
    exposed.release();
    t.notOk(await canRead(exposed), 'but not once its transfer is over');
    t.equal(keys.length, watch.pools.size, 'the kernel names the key of each pool');
    for (const key of keys) t.notOk(await canRead({ ...exposed, key }), 'and none of them opens a pool');
    await checkUnharmed();
  },
  oneForEachDevice,
);

scenario(
  t,
  'a peer is never sent stale pool contents, and with READ off nothing is advertised',
  async (t, setup) => {
    const watch = watchDevices(t);
    const transport = await transportFor(t, setup, { ms_async_rdma_zero_copy_threshold: 0 });
    const listener = await serve(transport, setup.host);
    const SECRET = 0xa5;
    const [confidant] = await connectedPair(transport, listener.once('connection', echo));
    await write(confidant.resume(), Buffer.alloc(4 * MiB, SECRET));
    await closed(confidant.end());

    // The client's own settings leave READ on.
    watch.nextDialler({});
    const [client, server] = await connectedPair(await transportFor(t, withRead(setup)), listener);
    const sent = [];
    watch.onSend = (message) => sent.push(Buffer.from(message));
    const reading = readPattern(server);
    client.resume().end(patternAt(0, 2 * MiB));
    for (const length of [1, 100, 5000, 70_000, 2 * MiB]) server.write(Buffer.alloc(length));
    t.same(await reading, whole(2 * MiB));
    t.same(
      sent.filter((message) => message.includes(Buffer.of(SECRET, SECRET))).length,
      0,
      `of ${sent.length} messages`,
    );
    t.match(server.stats().rdma, { zeroCopyBytesOut: 0, zeroCopyBytesIn: 0, copiedBytesOut: 2 * MiB + 75_101 });
  },
  oneForEachDevice,
);
