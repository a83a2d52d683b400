// Loss corrupts a stream, or a dead host goes unnoticed and the client keeps sending into the old connection.
import t from 'tap';
import { meet } from '../lab/pair.js';
import {
  checkNoRnr,
  closed,
  echo,
  eventually,
  failureOf,
  KiB,
  labHost,
  MiB,
  oneForEachDevice,
  rdmaSetups,
  roundTrip,
  scenario,
  serve,
  shell,
  transportFor,
  writePattern,
} from './harness/scenario.js';

/** Each guest listens, and dials the other. */
async function join(t, setup, settings) {
  const transport = await transportFor(t, setup, settings);
  const at = await meet('listening', (await serve(transport, setup.host, echo)).at);
  return { dial: (options) => transport.connect({ ...at, ...options }) };
}

const impair = ({ netdev }, how) => shell(`tc qdisc add dev ${netdev} root netem limit 10000 ${how}`);
const restore = ({ netdev }) => shell(`tc qdisc del dev ${netdev} root`);

scenario(t, '1% loss with delay and reordering corrupts nothing', async (t, setup) => {
  // rdma-cm takes over 4 s to repeat each lost datagram.
  const { dial } = await join(t, setup, { ms_connection_ready_timeout: 60 });
  // Jitter reorders nearly every packet. TCP copes, but rxe repairs about two gaps a second, and would take minutes.
  impair(setup, `loss 1% ${setup.type === 'async+iwarp' ? 'delay 2ms 1ms reorder 5%' : 'delay 2ms reorder 1%'}`);
  t.teardown(() => restore(setup));
  const connection = await dial({ timeout: 60_000 });
  for (const size of [100, 5000, 300 * KiB, MiB]) t.equal(await roundTrip(connection, size), size);
  await closed(connection.end());
  const dropped = Number(/dropped (\d+)/.exec(shell(`tc -s qdisc show dev ${setup.netdev}`))[1]);
  const bothDropped = dropped + (await meet('done', dropped));
  t.ok(bothDropped > 0, `${bothDropped} packets were lost`);
  checkNoRnr(t, setup);
});

/** Drops the UDP that comes in, which needs a rule ahead of the kernel's own for local addresses. */
function dropRoce(t, { netdev }) {
  const rules = ['add pref 2 lookup local', 'del pref 0', `add pref 1 iif ${netdev} ipproto udp blackhole`];
  for (const rule of rules) shell(`ip rule ${rule}`);
  t.teardown(() => shell('ip rule del pref 1'));
}

scenario(
  t,
  'where TCP passes and RoCE does not, a dial fails and names the GIDs',
  async (t, setup) => {
    // The listener must not give up first, which would be a reset.
    const list = await transportFor(t, { type: 'async+rdma,async+posix' }, { ms_connection_ready_timeout: 60 });
    const addresses = await meet('listening', (await serve(list, setup.host, echo)).addresses());
    if (labHost === 2) dropRoce(t, setup);
    await meet('dropping');
    if (labHost === 1) {
      const [error, connection] = await Promise.all([
        failureOf(list.connect(addresses, { type: 'async+rdma', timeout: 8000 })),
        list.connect(addresses, { timeout: 16_000 }),
      ]);
      t.match(error, { code: 'ETIMEDOUT', message: /GID ::ffff:192\.0\.2\.1 .*GID ::ffff:192\.0\.2\.2/ });
      t.same([connection.type, await roundTrip(connection)], ['async+posix', 64], 'a list falls back');
      t.match(list.warnings, [{ code: 'VERBLINE_FALLBACK', message: /GID/ }], 'and says why');
    }
    await meet('done');
  },
  rdmaSetups.slice(0, 1),
);

const keepalive = { ms_async_rdma_keepalive_interval: 1, ms_async_rdma_keepalive_timeout: 2 };

const cutAndRepair = (cut, repair) => async (t, setup) => {
  const { dial } = await join(t, setup, keepalive);
  const [idle, writing] = [await dial(), await dial()];
  const errors = Promise.all([closed(idle.resume()), closed(writing)]);
  await meet('connected');
  if (labHost === 1) cut(setup);
  await meet('cut');
  // Counted in this process's own timers, so that a pause of the whole guest is not blamed on verbline.
  let seconds = 0;
  const clock = setInterval(() => (seconds += 0.25), 250);
  t.ok(await failureOf(writePattern(writing, 64 * MiB)), 'a pending write fails');
  for (const error of await errors) t.match(error, { code: /^(ETIMEDOUT|ECONNRESET)$/ }, error?.message);
  clearInterval(clock);
  t.ok(seconds <= 4, `after ${seconds} s, where 1 and 2 were set`);

  await meet('failed');
  if (labHost === 1) repair(setup);
  await meet('repaired');
  // The kernel takes a moment to give the port its address again.
  const again = await eventually(() => dial().catch(() => undefined));
  t.equal(await roundTrip(again, 100 * KiB), 100 * KiB, 'connecting works again');
  await meet('done');
};

const dropAll = (setup) => impair(setup, 'loss 100%');
scenario(t, 'when every packet is dropped, an error comes within the keepalive bound', cutAndRepair(dropAll, restore));

// These come last. As its interface goes down, rxe fails the kernel's own queue pair 1 permanently, and with it rdma-cm.
const [down, up] = ['down', 'up'].map((state) => (setup) => shell(`ip link set ${setup.netdev} ${state}`));
scenario(t, 'and so it does when the link goes down', cutAndRepair(down, up), oneForEachDevice);
