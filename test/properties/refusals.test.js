// A set-up that fails at either end does so promptly, says why, and costs that attempt alone.
import { channel } from 'node:diagnostics_channel';
import { setImmediate as nextTurn } from 'node:timers/promises';
import t from 'tap';
import { modelSetups } from '../model/index.js';
import { Simulation, twoNodes } from './simulation.js';

const PLACES = { open: 1, allocate: 1, createCq: 1, createQueuePair: 1, modify: 4, post: 5 };
const ignoreErrors = (connection) => connection.on('error', () => {});

async function nodesOf({ profile, settings }, serverSettings) {
  const common = { ms_async_rdma_cm: false, ...settings };
  const nodes = await twoNodes({ profile, settings: common }, { profile, settings: { ...common, ...serverSettings } });
  return { ...nodes, close: () => nodes.simulation.close() };
}

t.setTimeout(0);

for (const setup of modelSetups) {
  t.test(`${setup.name}: past a limit only the new peer is refused, and is told why`, async (t) => {
    const { dial, close } = await nodesOf(setup, { ms_async_rdma_max_connections: 1 });
    const first = await dial();
    await t.rejects(dial(), { code: 'ECONNREFUSED', message: /limit of 1 RDMA connections/, hint: /reason/ });
    t.equal((await first.end('echo').toArray()).join(''), 'echo');
    await close();
  });

  if (setup.name.startsWith('minimal')) continue;
  for (const side of ['client', 'server']) {
    t.test(`${setup.name}: a device call that fails at the ${side} is not left to the deadline`, async (t) => {
      for (const [call, places] of Object.entries(PLACES)) {
        for (let after = 0; after < places; after++) {
          const { dial, close, [side]: node } = await nodesOf(setup);
          node.host.fail(call, { after, code: 'EIO' });
          const outcome = await dial().catch((error) => error);
          const isExplained = !(outcome instanceof Error) || (outcome.hint && outcome.code !== 'ETIMEDOUT');
          t.ok(isExplained, `${call} ${after}: ${outcome.message ?? 'there was no such call'}`);
          node.host.fail(call, { times: 0 });
          await dial();
          await close();
        }
      }
    });
  }
}

t.test('a dialer that gives up during set-up is not blamed on the device', async (t) => {
  const warnings = [];
  const causes = new Set();
  const refusals = channel('verbline:connection:refused');
  const note = ({ error }) => causes.add(error.code);
  refusals.subscribe(note);
  t.teardown(() => refusals.unsubscribe(note));
  for (let seed = 0; seed < 60; seed++) {
    const simulation = new Simulation(seed);
    const client = await simulation.addNode({ profile: 'connectx-roce' });
    const server = await simulation.addNode({
      profile: 'connectx-roce',
      onWarning: ({ message }) => warnings.push(message),
    });
    const listener = (await server.transport.listen()).on('connection', (peer) => ignoreErrors(peer).destroy());
    const giveUp = new AbortController();
    const dialling = client.transport.connect(listener.addresses(), { signal: giveUp.signal });
    dialling.then(ignoreErrors, () => {});
    while (client.transport.stats().rdma.pinnedBytes === 0) await nextTurn();
    giveUp.abort();
    await simulation.wire.settle();
    await simulation.close();
  }
  t.strictSame([...causes], ['ECONNRESET']);
  t.same(warnings, []);
});
