import { once } from 'node:events';
import http2 from 'node:http2';
import { setImmediate as turn } from 'node:timers/promises';
import t from 'tap';
import { patternAt } from '../traffic.js';
import { gate, pair, seeded } from './fixture.js';

const firstSeed = Number(process.env.VERBLINE_SEED ?? 1);
const seeds = process.env.VERBLINE_SCENARIOS === 'full' ? 3000 : 200;

async function openHttp2(t) {
  const server = http2.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const session = http2.connect(`http://127.0.0.1:${server.address().port}`).setMaxListeners(0);
  t.teardown(() => server.close(session.destroy()));
  return {
    ping: () => new Promise((resolve) => session.ping(resolve)),
    async open(signal) {
      const near = session.request({ ':method': 'POST' }, { signal });
      const [far] = await once(server, 'stream');
      far.respond();
      return [near, far];
    },
  };
}

async function openOurs(t) {
  const { session, server } = await pair(t);
  let accepted;
  server.handleStream(1, (stream) => accepted.open(stream));
  return {
    ping: () => session.ping(),
    open(signal) {
      accepted = gate();
      return Promise.all([session.openStream({ type: 1 }, { signal }), accepted.opened]);
    },
  };
}

function plan(seed) {
  const random = seeded(seed);
  const actions = ['write', 'write', 'write', 'write', 'end', 'end', 'pause', 'pause', 'resume', 'resume'];
  const step = (action) => ({
    action,
    side: random(2),
    size: random(2) ? random(300_000) : random(100),
    waits: random(3) > 0,
  });
  const steps = Array.from({ length: random(12) }, () => step(actions[random(actions.length)]));
  const last = ['destroy', 'abort', 'end'][random(3)];
  const both = (action) => [0, 1].map((side) => ({ ...step(action), side }));
  return [...steps, ...(last === 'end' ? both('end') : [step(last)]), ...both('resume')];
}

/** Gives what each end has seen whenever all is quiet, and the faults that need no model to be seen. */
async function play({ open, ping }, steps) {
  const controller = new AbortController();
  const ends = (await open(controller.signal)).map((stream) => {
    const end = { stream, written: 0, hasEnded: false, read: 0, isIntact: true, events: new Set() };
    end.write = (size) => {
      stream.write(patternAt(end.written, size));
      end.written += size;
    };
    for (const event of ['end', 'error', 'close']) stream.on(event, () => end.events.add(event));
    stream.on('data', (chunk) => {
      end.isIntact &&= chunk.equals(patternAt(end.read, chunk.length));
      end.read += chunk.length;
    });
    return end;
  });
  const look = () => ends.map(({ read, events }) => ({ read, ended: events.has('end'), closed: events.has('close') }));
  const quiet = async () => {
    for (let still = 0, last; still < 3; ) {
      await turn(await ping());
      const now = JSON.stringify([look(), ends.map(({ stream }) => [stream.readableLength, stream.writableLength])]);
      still = now === last ? still + 1 : 0;
      last = now;
    }
  };
  const seen = [];
  let isReset = false;
  for (const { action, side, size, waits } of steps) {
    const end = ends[side];
    // What a paused reader has seen depends on timing, unless all before it has come.
    if (action !== 'write' && action !== 'end' && !isReset && (waits || action === 'pause')) {
      await quiet();
      // Whether a writer can finish beside a paused reader depends on the size of the window.
      const paused = ends.map(({ stream }) => stream.isPaused());
      seen.push(
        look().map(({ read, ended, closed }, at) => [read, ended && !paused[at], closed && !paused.includes(true)]),
      );
    }
    isReset ||= action === 'destroy' || action === 'abort';
    if (action === 'write' && !end.hasEnded) end.write(size);
    else if (action === 'end') end.hasEnded = Boolean(end.stream.end());
    else if (action === 'destroy') end.stream.destroy(new Error('given up'));
    else if (action === 'abort') controller.abort();
    else if (action !== 'write') end.stream[action]();
  }
  await quiet();
  // A reset may cost any part of what was on its way.
  seen.push(isReset ? look().map(({ closed }) => closed) : look());
  const faults = ends.flatMap(({ isIntact, read, events }, at) => {
    const { hasEnded, written } = ends[1 - at];
    const isWhole = hasEnded && read === written;
    if (!isIntact) return `end ${at} got wrong bytes`;
    if (events.has('end') && !isWhole) return `end ${at} saw a clean end of a cut stream`;
    return isWhole || events.has('error') ? [] : `end ${at} lost bytes in silence`;
  });
  return { seen, faults };
}

// One session of node:http2 takes only so many resets.
for (let first = firstSeed; first < firstSeed + seeds; first += 100) {
  t.test(`from seed ${first}: both deliver, end and close alike, and ours never hides a loss`, async (t) => {
    const [model, ours] = await Promise.all([openHttp2(t), openOurs(t)]);
    const differences = [];
    for (let seed = first; seed < first + 100; seed++) {
      const steps = plan(seed);
      const [expected, actual] = await Promise.all([play(model, steps), play(ours, steps)]);
      const isAlike = JSON.stringify(actual.seen) === JSON.stringify(expected.seen);
      if (!isAlike || actual.faults.length > 0) differences.push(JSON.stringify({ seed, steps, expected, actual }));
    }
    t.strictSame(differences, []);
  });
}
