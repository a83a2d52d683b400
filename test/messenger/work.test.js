// The work that a message takes, counted by V8's precise coverage. Until V8 inlines them, calls are what a small one costs.
import { Session } from 'node:inspector/promises';
import { Worker } from 'node:worker_threads';
import t from 'tap';

const ROUNDS = 1000;

const inspector = new Session();
inspector.connect();
await inspector.post('Profiler.enable');
await inspector.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
// Only what is compiled from now on counts its blocks.
const { ECHO, Fixture, NOTE, pair, until } = await import('./fixture.js');

/** Gives the calls of the messenger's functions during `work`, and how often any block of them ran. */
async function count(work) {
  await inspector.post('Profiler.takePreciseCoverage');
  await work();
  const { result } = await inspector.post('Profiler.takePreciseCoverage');
  const ours = result
    .filter(({ url }) => /packages\/messenger|tinyqueue/.test(url))
    .flatMap(({ functions }) => functions);
  const sum = (ranges) => ranges.reduce((total, range) => total + range.count, 0);
  return { calls: sum(ours.map(({ ranges }) => ranges[0])), blocks: sum(ours.flatMap(({ ranges }) => ranges)) };
}

/** Makes this thread one end of a session, and gives it with its other end in a worker, where nothing is counted. */
async function withWorker(t) {
  const messenger = await (await Fixture.open(t)).server('osd.0');
  const peer = `
    import { workerData } from 'node:worker_threads';
    import { ECHO, Fixture } from ${JSON.stringify(import.meta.resolve('./fixture.js'))};
    const messenger = await (await Fixture.open({ teardown() {} })).client('client.a');
    const session = messenger.connect(workerData);
    messenger.handle(1, async () => {
      for (let round = 0; round < ${ROUNDS}; round++) await session.request({ type: ECHO, data: Buffer.alloc(64) });
    });`;
  const worker = new Worker(new URL(`data:text/javascript,${encodeURIComponent(peer)}`), {
    workerData: messenger.address,
  });
  t.teardown(() => worker.terminate());
  return until(messenger, 'session');
}

t.test('a round trip of 64 B takes at most 125 calls at either end', async (t) => {
  const session = await withWorker(t);
  const asking = await count(async () => {
    for (let round = 0; round < ROUNDS; round++) await session.request({ type: ECHO, data: Buffer.alloc(64) });
  });
  const answering = await count(() => session.request({ type: 1 }));
  for (const { calls } of [asking, answering])
    t.ok(calls > 20 * ROUNDS && calls <= 125 * ROUNDS, `${calls / ROUNDS} calls`);
});

t.test('a priority for each message costs about what one for all does', async (t) => {
  const { session } = await pair(t);
  const send = (priorities) => async () => {
    for (let index = 0; index < 4000; index++) void session.send({ type: NOTE, priority: index % priorities });
    await session.flush();
  };
  const [one, many] = [await count(send(1)), await count(send(4000))];
  t.ok(many.blocks < 2 * one.blocks, `${many.blocks} blocks against ${one.blocks}`);
});
