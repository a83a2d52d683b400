// Loss corrupts a stream, or a dead host goes unnoticed and the client keeps sending into the old connection.
import t from 'tap';
import { meet } from '../lab/pair.js';
import {
  closed,
  echo,
  eventually,
  failureOf,
  KiB,
  labHost,
  MiB,
  rnrCount,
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
  const { dial } = await join(t, setup);
  // No jitter: it would reorder nearly every packet, and RoCE goes back to the first that is missing each time.
  impair(setup, 'loss 1% delay 2ms reorder 1%');
  t.teardown(() => restore(setup));
  const connection = await dial({ timeout: 60_000 });
  for (const size of [100, 5000, 300 * KiB, MiB]) t.equal(await roundTrip(connection, size), size);
  await closed(connection.end());
  const dropped = Number(/dropped (\d+)/.exec(shell(`tc -s qdisc show dev ${setup.netdev}`))[1]);
  const bothDropped = dropped + (await meet('done', dropped));
  t.ok(bothDropped > 0, `${bothDropped} packets were lost`);
  t.equal(rnrCount(), 0);
});

const keepalive = { ms_async_rdma_keepalive_interval: 1, ms_async_rdma_keepalive_timeout: 2 };
const cuts = {
  'every packet is dropped': [(setup) => impair(setup, 'loss 100%'), restore],
  'the link goes down': ['down', 'up'].map((state) => (setup) => shell(`ip link set ${setup.netdev} ${state}`)),
};

for (const [name, [cut, mend]] of Object.entries(cuts)) {
  scenario(t, `when ${name}, an error comes within the keepalive bound`, async (t, setup) => {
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
    if (labHost === 1) mend(setup);
    await meet('mended');
    // The kernel takes a moment to give the port its address again.
    const again = await eventually(() => dial().catch(() => undefined));
    t.equal(await roundTrip(again, 100 * KiB), 100 * KiB, 'connecting works again');
    await meet('done');
  });
}
