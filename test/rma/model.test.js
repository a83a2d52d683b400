import t from 'tap';
import { openBackend } from 'verbline/core';
import { exposeRegion, openRegion } from 'verbline/rma';
import { backendOn, everySetup, modelBackend, modelSetups, Wire } from '../model/index.js';
import { rdmaCases } from './rdma-cases.js';
import { testRegions } from './suite.js';
import { exposeAndOpen, failureOf, MiB } from './support.js';

function setupOn({ name, profile, settings: common }) {
  const backend = modelBackend(profile);
  const model = backend.host;
  const create = (settings) => openBackend(backend, { ...common, ...settings }, { onWarning() {} });
  return { name, type: backend.name, create, stall: () => model.cutLink(), provider: model.provider, model };
}

const isFull = process.env.VERBLINE_SCENARIOS === 'full' || process.env.VERBLINE_MODEL !== undefined;
const DEPENDS_ON_THE_CARD =
  /exactly their bytes|a batch|a notification|any queue holds|skips the checks|after region.close|not copied|no more than its read|another region/;

// VERBLINE_MODEL picks set-ups by a pattern, and VERBLINE_SEED another order of events.
for (const chosen of everySetup.filter(({ name }) => new RegExp(process.env.VERBLINE_MODEL ?? '').test(name))) {
  const setup = setupOn(chosen);
  const runsAll = isFull || modelSetups.some(({ name }) => name === chosen.name);
  testRegions(t, setup, rdmaCases, runsAll ? undefined : DEPENDS_ON_THE_CARD);
  t.test(`${setup.name}: nothing is left open on the device`, async (t) => {
    await setup.model.wire.settle();
    t.same(
      Object.entries(setup.model.live()).filter(([, count]) => count > 0),
      [],
    );
  });
}

/** The owner's address on the model. rdma-cm sends nothing to it by the real network. */
const host = '192.0.2.1';

/** An owner and a peer on hosts of their own. */
async function twoHosts(t, { profile, settings }, { lockLimit, ...more } = {}) {
  const wire = new Wire({ seed: Number(process.env.VERBLINE_SEED ?? 1), clock: 'real', usesRealTcp: false });
  const hosts = [1, 2].map((last) => wire.addHost({ profile, ipoib: true, lockLimit, addresses: [`192.0.2.${last}`] }));
  const [owner, peer] = await Promise.all(hosts.map((each) => openBackend(backendOn(each), { ...settings, ...more })));
  t.teardown(() => Promise.all([owner.close(), peer.close()]));
  return { wire, owner, peer, ownerHost: hosts[0], peerHost: hosts[1] };
}

for (const chosen of modelSetups.filter(({ name }) => name === 'x722' || name === 'connectx-roce-cm')) {
  t.test(`${chosen.name}: calls of one turn share a doorbell, and the owner makes no call`, async (t) => {
    const { wire, owner, peer, ownerHost, peerHost } = await twoHosts(t, chosen);
    const remote = await openRegion(peer, (await exposeRegion(owner, { size: 64, access: 'read-write', host })).token);
    await wire.settle();
    const [ours, theirs] = [{ ...peerHost.counts }, { ...ownerHost.counts }];
    await Promise.all(
      Array.from({ length: 16 }, (_, index) => remote[index % 2 ? 'read' : 'write'](Buffer.alloc(64), 0)),
    );
    t.has(peerHost.counts, { doorbells: ours.doorbells + 1, writes: 8, sends: ours.sends });
    t.has(ownerHost.counts, { submits: theirs.submits, sends: theirs.sends });
  });

  t.test(`${chosen.name}: the keepalive finds a dead host`, async (t) => {
    const keepalive = { ms_async_rdma_keepalive_interval: 0.25, ms_async_rdma_keepalive_timeout: 0.25 };
    const { owner, peer, peerHost } = await twoHosts(t, chosen, keepalive);
    const remote = await openRegion(peer, (await exposeRegion(owner, { size: 1, host })).token);
    peerHost.cutLink();
    t.match(await failureOf(remote.read(Buffer.alloc(1), 0)), {
      code: /ETIMEDOUT|ECONNRESET/,
      message: /probe|went away/,
    });
  });
}

t.test('the locked-memory limit bounds a region, and the default of ms_async_rdma_max_pinned does not', async (t) => {
  const [x722] = modelSetups;
  const { owner } = await twoHosts(t, x722, { lockLimit: 8 * MiB });
  const refusal = { code: 'ERR_VERBLINE_MEMORY_LIMIT', message: /locked-memory limit is 8 MiB/, hint: /ulimit -l/ };
  t.match(await failureOf(exposeRegion(owner, { size: 8 * MiB, host })), refusal);

  const roomy = await twoHosts(t, x722);

  const region = await exposeRegion(roomy.owner, { size: 1024 * MiB, host });
  const [remote, last] = [await openRegion(roomy.peer, region.token), Buffer.alloc(1)];
  region.buffer[region.size - 1] = 5;
  await remote.read(last, region.size - 1);
  t.equal(last[0], 5);
});

for (const call of ['createDomain', 'register', 'allocate', 'createQueuePair']) {
  t.test(`a failure of ${call} at any point leaves nothing behind`, async (t) => {
    const setup = setupOn(modelSetups[0]);
    let failures = 0;
    for (let after = 0; after < 3; after++) {
      await t.test(`after ${after}`, async (t) => {
        setup.model.fail(call, { after });
        if (await failureOf(exposeAndOpen(t, setup))) failures++;
      });
    }
    await setup.model.wire.settle();
    t.ok(failures > 0);
    t.has(setup.model.live(), { devices: 0, pinnedBytes: 0 });
  });
}
