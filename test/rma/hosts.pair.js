// Between two hosts: a busy owner, and one that falls silent.
import t from 'tap';
import { meet } from '../lab/pair.js';
import {
  allocate,
  exposeRegion,
  failureOf,
  labHost,
  oneForEachDevice,
  openRegion,
  scenario,
  shell,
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
