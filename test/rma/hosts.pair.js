// Between two hosts: a busy owner, one that falls silent, and a cable that is cut.
import t from 'tap';
import { register } from 'verbline';
import { meet, useTwoCards } from '../lab/pair.js';
import {
  allocate,
  eventually,
  exposeRegion,
  failureOf,
  isFull,
  labHost,
  MiB,
  nextTurn,
  oneForEachDevice,
  openRegion,
  rxe,
  scenario,
  shell,
  siw,
  transportFor,
} from '../scenarios/harness/scenario.js';
import { loopSynchronously, useBusyOwner } from './processes.js';

const keepalive = { ms_async_rdma_keepalive_interval: 1, ms_async_rdma_keepalive_timeout: 2 };

async function own(t, transports) {
  const options = (index) => ({ size: 1 << 18, access: 'read-write', host: oneForEachDevice[index].host });
  const regions = await Promise.all(transports.map((transport, index) => exposeRegion(transport, options(index))));
  await meet(
    'exposed',
    regions.map(({ token }) => token),
  );
  await meet('opened');
  t.same(loopSynchronously({ regions }), [42, 42], 'the loop saw each write');
  for (const { netdev } of oneForEachDevice) shell(`tc qdisc add dev ${netdev} root netem loss 100%`);
  await meet('silent');
  await meet('failed');
  if (isFull) await eventually(() => transports.every((transport) => transport.stats().connections === 0));
  for (const { netdev } of oneForEachDevice) shell(`tc qdisc del dev ${netdev} root`);
}

async function use(t, transports) {
  const tokens = await meet('exposed');
  const remotes = await Promise.all(transports.map((transport, index) => openRegion(transport, tokens[index])));
  await meet('opened');
  for (const [index, { name }] of oneForEachDevice.entries()) await useBusyOwner(t, remotes[index], name);
  await meet('silent');
  const reads = remotes.map((remote, index) =>
    failureOf(remote.read(allocate(transports[index], 100), 0, { timeout: 600_000 })),
  );
  for (const failure of await Promise.all(reads))
    t.match(failure, { code: 'ETIMEDOUT', message: /did not answer a probe within 2 s|did not acknowledge/ });
  await meet('failed');
}

scenario(
  t,
  'an owner in a synchronous loop is read and written, and the keepalive finds one that is gone',
  async (t) => {
    const settings = labHost === 1 ? {} : keepalive;
    const transports = await Promise.all(oneForEachDevice.map((setup) => transportFor(t, setup, settings)));
    await (labHost === 1 ? own : use)(t, transports);
  },
  [{ name: 'each device' }],
);

// Twice what both links have in flight, so that a call needs both after the command that cuts one has run.
const size = (isFull ? 256 : 16) * MiB;
const patient = { timeout: 600_000 };
/** No two of its pages are alike, so a piece in the wrong place shows. */
const pattern = (round) => Buffer.alloc(4099, `${round} ${Array.from({ length: 1200 }, (_, index) => index)}`);
const isPattern = (bytes, round) => Buffer.alloc(size, pattern(round)).equals(bytes);

async function ownOnTwoCards(t, transport, host) {
  const region = await exposeRegion(transport, { buffer: new SharedArrayBuffer(size), access: 'read-write', host });
  const heard = [];
  region.on('notification', (round) => heard.push([round, isPattern(region.buffer, round)]));
  await meet('exposed', region.token);
  await meet('written');
  await eventually(() => heard.length > 0);
  await meet('checked');
  await meet('done');
  t.same(heard, [
    [1, true],
    [2, true],
  ]);
  t.ok(isPattern(region.buffer, 2), 'no late write has changed a byte');
}

async function useOnTwoCards(t, transport) {
  const remote = await openRegion(transport, await meet('exposed'));
  const states = () => remote.paths.map(({ state }) => state).join();
  await eventually(() => states() === 'up,up');
  const bytes = Buffer.from(new SharedArrayBuffer(size));
  const registration = register(transport, bytes);
  const cutDuring = async (call, index, command) => {
    const before = remote.paths[index].bytes;
    await (isFull ? eventually(() => remote.paths[index].bytes > before + size / 16) : nextTurn());
    shell(command);
    await call;
    t.equal(states(), index === 0 ? 'down,up' : 'up,down');
  };
  await cutDuring(
    remote.write(bytes.fill(pattern(1)), 0, { notify: 1, ...patient }),
    0,
    'tc qdisc change dev roce0 root netem loss 100%',
  );
  await meet('written');
  await meet('checked');
  await remote.write(bytes.fill(pattern(2)), 0, { notify: 2, ...patient });
  shell('tc qdisc change dev roce0 root netem loss 0%');
  await eventually(() => states() === 'up,up');
  await cutDuring(remote.read(bytes.fill(0), 0, patient), 1, 'ip link set iw0 down');
  t.ok(isPattern(bytes, 2), 'every byte that was read is right');
  shell('ip link set iw0 up');
  await eventually(() => states() === 'up,up');
  await remote.close();
  registration.close();
  await meet('done');
}

for (const setup of oneForEachDevice) {
  t.test(`two cards for ${setup.name}`, () => useTwoCards(setup.device.slice(0, 3), '400mbit'));
  const body = async (t) => {
    // A path is left after an eighth of this.
    const transport = await transportFor(t, setup, isFull ? {} : { ms_rma_timeout: 6 });
    await (labHost === 1 ? ownOnTwoCards : useOnTwoCards)(t, transport, [rxe.host, siw.host]);
  };
  scenario(t, 'a cable is cut during a transfer over two cards, and every byte is right', body, [setup]);
}
