// With one node down, setting up a connection to it blocks the event thread, and every other connection times out.
import { readFileSync, writeFileSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import t from 'tap';
import {
  alterDevices,
  echo,
  failureOf,
  leftSince,
  rdmaSetups,
  resourceCounts,
  roundTrip,
  scenario,
  serve,
  serveEcho,
  sleep,
  startPeer,
  times,
  transportFor,
} from './harness/scenario.js';

const ATTEMPTS = 20;
/** Well above a busy machine's pauses, and below the kernel's own waits, the shortest of which is 10 s. */
const LONGEST_STALL = 4000;

async function dialInVain(t, setup, at) {
  const transport = await transportFor(t, setup);
  const neighbour = await transport.connect((await serve(transport, setup.host, echo)).at);
  const stalls = monitorEventLoopDelay();
  stalls.enable();
  await sleep(20);

  const cancel = new AbortController();
  let ended = 0;
  const dial = (options) => failureOf(transport.connect({ ...at, ...options })).finally(() => ended++);
  const patient = times(ATTEMPTS / 2, () => dial({ signal: AbortSignal.any([cancel.signal]), timeout: 600_000 }));
  for (let count = 0; count < 50; count++) await roundTrip(neighbour);
  t.equal(ended, 0, 'another connection makes 50 round trips meanwhile');

  const hasty = await Promise.all(times(ATTEMPTS / 2, () => dial({ timeout: 500 })));
  t.same([...new Set(hasty.map((error) => error?.code))], ['ETIMEDOUT'], 'an attempt ends at its deadline');
  const another = await transport.connect((await serve(transport, setup.host, echo)).at);
  t.equal(await roundTrip(another), 64, 'a peer that is up can be dialled meanwhile');
  cancel.abort();
  t.same([...new Set((await Promise.all(patient)).map((error) => error?.name))], ['AbortError'], 'or when aborted');

  await transport.close();
  await sleep(20);
  stalls.disable();
  t.ok(stalls.max / 1e6 < LONGEST_STALL, `the event loop never stood for over ${Math.ceil(stalls.max / 1e6)} ms`);
}

// The guest's interface is a dummy, which drops whatever is sent to another address of its network.
const nobody = ({ host }) => ({ host: host.replace(/\d+$/, '99'), port: 7000 });

scenario(t, 'an address that drops packets holds up nothing else', (t, setup) => dialInVain(t, setup, nobody(setup)));

scenario(t, 'nor does a server that accepts and stays silent', async (t, setup) => {
  const server = await startPeer(t, setup);
  const at = await server.run(serveEcho);
  server.kill('SIGSTOP');
  await dialInVain(t, setup, at);
});

scenario(t, 'and a program that gave up on such an address exits', async (t, setup) => {
  const before = resourceCounts();
  const peer = await startPeer(t, setup);
  const giveUp = async ({ transport }, at) => (await failureOf(transport.connect({ ...at, timeout: 300 }))).code;
  t.equal(await peer.run(giveUp, nobody(setup)), 'ETIMEDOUT');
  const startedAt = performance.now();
  peer.disconnect();
  t.equal(await peer.exited, 0);
  t.ok(performance.now() - startedAt < LONGEST_STALL, "without waiting for the kernel's own attempt");
  t.same(await leftSince(before), {});
});

scenario(
  t,
  "a dial outlasts the driver's patience with a stopped listener, and the backlog that its first try fills",
  async (t, setup) => {
    const backlogLimit = '/proc/sys/net/rdma_ucm/max_backlog';
    const usual = readFileSync(backlogLimit);
    writeFileSync(backlogLimit, '1');
    t.teardown(() => writeFileSync(backlogLimit, usual));
    const server = await startPeer(t, setup);
    const at = await server.run(serveEcho);
    let queuePairs = 0;
    alterDevices((device) => {
      const create = device.createQueuePair.bind(device);
      device.createQueuePair = (...args) => {
        // The first follows the listener's invitation.
        if (++queuePairs === 1) server.kill('SIGSTOP');
        if (queuePairs === 3) server.kill('SIGCONT');
        return create(...args);
      };
    });
    t.teardown(() => alterDevices());
    const connection = await (await transportFor(t, setup)).connect({ ...at, timeout: 600_000 });
    t.equal(await roundTrip(connection), 64);
  },
  rdmaSetups.filter(({ type }) => type === 'async+iwarp'),
);
