import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { setImmediate as turn } from 'node:timers/promises';
import { patternAt } from '../traffic.js';
import { eventually } from '../wait.js';
import { cutting } from './faults.js';
import { Fixture, seeded } from './fixture.js';

const [CHECKED, PIPED] = [0x2000, 0x2001];
const MAX_SIZE = 1_200_000;

export async function simulate(t, setup, { seed, steps }) {
  const random = seeded(seed);
  const anySize = () => random(random(4) === 0 ? MAX_SIZE : 2 ** random(17));
  // The number of cuts depends on timing, and must not change which steps a seed takes.
  const forCuts = seeded(seed + 1000);
  const { tap, counters } = cutting(Number.POSITIVE_INFINITY, () => forCuts(forCuts(10) === 0 ? 600 : 4_000_000));
  const fixture = await Fixture.open(t, setup);
  const limits = {
    ms_max_streams: 4,
    ms_stream_window_bytes: '300k',
    ms_send_queue_bytes: '1M',
    ms_replay_buffer_bytes: '2M',
  };
  const options = { tap, ...limits, ms_initial_backoff: 0.001, ms_max_backoff: 0.002, ms_request_timeout: 600 };
  const peers = [await fixture.server('osd.0', options), await fixture.server('osd.1', options)];
  const sessions = peers.map((peer, index) => peer.connect(peers[1 - index].address));
  const faults = [];
  const check = (holds, what) => holds || faults.push(what);
  const handled = new Set();
  const seen = { cancelled: 0, destroyed: 0 };
  let parked = 0;

  for (const peer of peers) {
    const lastByPriority = new Map();
    peer.handle(CHECKED, ({ front, data, priority, signal }) => {
      const { id, size, replySize, parks } = JSON.parse(front);
      check(data.equals(patternAt(id, size)), `${id} has the wrong bytes`);
      check(id > (lastByPriority.get(priority) ?? 0), `${id} is doubled or out of order`);
      lastByPriority.set(priority, id);
      handled.add(id);
      const reply = { data: patternAt(id + 1, replySize) };
      if (!parks) return id % 2 ? reply : turn(reply);
      parked++;
      return new Promise((resolve) => signal.addEventListener('abort', () => resolve(void parked--)));
    });
    peer.handleStream(PIPED, (stream) => stream.pipe(stream));
  }

  const turns = async (count) => {
    for (let left = count; left > 0; left--) await turn();
  };
  const message = (id, fields, data = patternAt(id, anySize())) => {
    const front = JSON.stringify({ id, size: data.length, replySize: 0, ...fields });
    return { type: CHECKED, priority: 50 * random(6), front, data };
  };
  const actions = {
    async send(session, id) {
      await session.send(message(id));
      await eventually(() => handled.has(id));
    },
    async request(session, id) {
      const replySize = anySize();
      const into = random(2) ? Buffer.alloc(replySize + random(9)) : undefined;
      const { data } = await session.request(message(id, { replySize }), { into });
      check(
        data.equals(patternAt(id + 1, replySize)) && (!into || data.buffer === into.buffer),
        `${id} got a wrong reply`,
      );
    },
    async cancel(session, id) {
      const [own, replySize, controller] = [Buffer.from(patternAt(id, anySize())), anySize(), new AbortController()];
      const into = Buffer.alloc(replySize);
      const asked = session.request(message(id, { replySize, parks: random(3) === 0 }, own), {
        into,
        signal: controller.signal,
      });
      void turns(random(60)).then(() => controller.abort());
      await asked.catch(({ name }) => check(name === 'AbortError' && ++seen.cancelled, `${id} failed with ${name}`));
      own.fill(0);
      into.fill(0);
      return () => check(into.equals(Buffer.alloc(replySize)), `${id} was written to after it had settled`);
    },
    async stream(session, id) {
      const [whole, pieceSize, destroys] = [patternAt(id, anySize()), 1000 + random(400_000), random(4) === 0];
      const stream = await session.openStream({ type: PIPED, priority: 50 * random(6) });
      for (let at = 0; at < whole.length; at += pieceSize) stream.write(whole.subarray(at, at + pieceSize));
      if (!destroys) return void check((await buffer(stream.end())).equals(whole), `stream ${id} came back wrong`);
      await turns(id % 30);
      await finished(stream.destroy()).catch(() => seen.destroyed++);
    },
  };

  const running = new Set();
  const outcomes = [];
  for (let id = 1; id <= steps; id++) {
    const outcome = Object.values(actions)[random(4)](sessions[random(2)], id);
    outcomes.push(outcome);
    const done = outcome.catch((error) => faults.push(`${id}: ${error.stack}`)).then(() => running.delete(done));
    running.add(done);
    if (running.size > 16) await Promise.race(running);
    await turns(random(3));
  }
  await Promise.all(running);
  const isClean = ({ queuedBytes, unacknowledgedBytes, pendingRequests, streams }) =>
    queuedBytes + unacknowledgedBytes + pendingRequests + streams === 0;
  await eventually(() => parked === 0 && sessions.every((session) => isClean(session.stats())));
  for (const { value: checkLater } of await Promise.allSettled(outcomes)) checkLater?.();
  t.strictSame(faults, [], `seed ${seed}`);
  for (const peer of peers) t.has(peer.stats(), { dispatchBytes: 0, resets: 0, dropped: 0 });
  t.ok(counters.cuts > 0 && seen.cancelled > 0 && seen.destroyed > 0, JSON.stringify({ ...counters, ...seen }));
}
