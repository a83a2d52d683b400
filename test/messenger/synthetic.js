import { setTimeout as delay, setImmediate as turn } from 'node:timers/promises';
import { patternAt } from '../traffic.js';
import { seeded } from './fixture.js';

const CHECKED = 0x2000;
const MAX_PAYLOAD = 4 * 1024 * 1024;

function payloadOf(serial, length) {
  return patternAt(serial, length);
}

/** Mostly small, and now and then up to 4 MiB. */
function randomLength(random) {
  return random(random(100) === 0 ? MAX_PAYLOAD : 2 ** random(15));
}

async function run(t, fixture, { scale = 1 }, { steps, servers, clients, dropOdds, settings = {} }) {
  const random = seeded();
  const pick = (items) => items[random(items.length)];
  const isLossy = clients === 'lossy_client';
  const faults = [];
  /** One for each session as its sender sees it. */
  const streams = new Map();
  const byId = [];

  const check = ({ front, data }) => {
    const [id, serial, length] = JSON.parse(front);
    const stream = byId[id];
    if (serial <= stream.last) faults.push(`stream ${id}: ${serial} came after ${stream.last}`);
    if (!data.equals(payloadOf(serial, length))) faults.push(`stream ${id}: ${serial} has the wrong content`);
    stream.last = serial;
    stream.unaccounted.delete(serial);
    return { front };
  };
  const start = async (name, policy) => {
    const messenger = await fixture.server(name, { policy, ms_request_timeout: 600, ...settings });
    messenger.handle(CHECKED, check);
    return messenger.on('dropped', ({ messages, error }) => {
      if (dropOdds === 0 && !isLossy) faults.push(error.message);
      for (const [id, serial] of messages.map(({ front }) => JSON.parse(front))) byId[id].unaccounted.delete(serial);
    });
  };
  const accepting = await Promise.all([0, 1, 2, 3].map((id) => start(`osd.${id}`, servers)));
  const dialling = await Promise.all([0, 1, 2, 3].map((id) => start(`client.${id}`, clients)));

  const connect = () => {
    const pair = [pick(dialling), pick(accepting)];
    if (servers === clients && random(2) === 0) pair.reverse();
    const session = pair[0].connect(pair[1].address);
    if (streams.has(session)) return;
    streams.set(session, { id: byId.length, sent: 0, last: 0, unaccounted: new Set() });
    byId.push(streams.get(session));
  };
  const live = () => [...streams.keys()].filter(({ state }) => state !== 'closed');
  const outcomes = [];
  const send = (session) => {
    const stream = streams.get(session);
    const [serial, length] = [++stream.sent, randomLength(random)];
    const front = JSON.stringify([stream.id, serial, length]);
    const message = { type: CHECKED, front, data: payloadOf(serial, length) };
    const told = (error) => {
      const mayBeLost = (isLossy || dropOdds > 0) && /SESSION_CLOSED|PEER_RESET/.test(error.code);
      if (!mayBeLost) faults.push(error.message);
      stream.unaccounted.delete(serial);
    };
    const checkReply = (reply) => String(reply.front) === front || faults.push(`${front} got another's reply`);
    stream.unaccounted.add(serial);
    outcomes.push((random(2) ? session.send(message) : session.request(message).then(checkReply)).catch(told));
  };

  for (let step = 0; step < steps * scale; step++) {
    const roll = random(100);
    if (roll < 10 || live().length === 0) connect();
    else if (roll < 10 + dropOdds) pick(live()).destroy();
    else if (roll < 95) send(pick(live()));
    else await delay(1);
    await turn();
  }
  // A request to a peer that dropped its end is settled once a ping has brought the reset to light.
  await Promise.allSettled(live().map((session) => session.flush()));
  const pinging = setInterval(() => Promise.allSettled(live().map((session) => session.ping())), 50);
  await Promise.all(outcomes);
  clearInterval(pinging);
  // Closing also delivers what an injected delay still holds.
  await Promise.all([...dialling, ...accepting].map((messenger) => messenger.close()));

  t.same(faults, [], 'nothing doubled, out of order or wrong');
  t.same(
    byId.flatMap(({ id, unaccounted }) => [...unaccounted].map((serial) => [id, serial])),
    [],
    'none lost unreported',
  );
  t.ok(byId.some(({ last }) => last > 0));
}

const stateful = { servers: 'stateful_server', clients: 'lossless_client' };
const reuse = { servers: 'lossless_peer_reuse', clients: 'lossless_peer_reuse' };
const failing = { ms_inject_socket_failures: 30, ms_inject_internal_delays: 0.005 };

const workloads = {
  SyntheticStressTest: { steps: 5000, ...stateful, dropOdds: 5 },
  SyntheticStressTest1: { steps: 10000, ...reuse, dropOdds: 10 },
  SyntheticInjectTest: {
    steps: 1000,
    ...stateful,
    dropOdds: 5,
    settings: { ...failing, ms_dispatch_throttle_bytes: '16M' },
  },
  SyntheticInjectTest2: { steps: 1000, ...reuse, dropOdds: 5, settings: failing },
  SyntheticInjectTest3: {
    steps: 1000,
    servers: 'stateless_server',
    clients: 'lossy_client',
    dropOdds: 5,
    settings: { ms_inject_socket_failures: 600 },
  },
  SyntheticInjectTest4: {
    steps: 1000,
    servers: 'lossless_peer',
    clients: 'lossless_peer',
    dropOdds: 0,
    settings: {
      ...failing,
      ms_inject_delay_type: 'client osd',
      ms_inject_delay_probability: 1,
      ms_inject_delay_max: 0.25,
    },
  },
};

export const syntheticScenarios = Object.fromEntries(
  Object.entries(workloads).map(([name, workload]) => [name, (t, fixture, setup) => run(t, fixture, setup, workload)]),
);
