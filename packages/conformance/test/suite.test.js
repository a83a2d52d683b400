// The suite must fail a backend that breaks a rule, and say which.
import { mock } from 'node:test';
import t from 'tap';
import { createMemoryBackend } from '../../testing/dist/index.js';
import { conformanceCases } from '../dist/index.js';

/** async+memory, with `fault` applied to every connection. */
function broken(fault) {
  const memory = createMemoryBackend();
  const apply = (connection) => Object.assign(connection, fault(connection));
  const create = (settings, context) => {
    const driver = memory.create(settings, context);
    return {
      listen: (request) => driver.listen({ ...request, onConnection: (peer) => request.onConnection(apply(peer)) }),
      connect: (request) => driver.connect(request).then(apply),
    };
  };
  return { ...memory, create };
}

const onWrite = (change) => (connection) => {
  const write = connection._write.bind(connection);
  return {
    _write: (chunk, encoding, callback) => change(chunk, callback, (bytes, done) => write(bytes, encoding, done)),
  };
};

const faults = {
  'a byte is wrong at one size': [
    /small sizes/,
    /Wrong data/,
    onWrite((chunk, done, write) => write(chunk.length === 761 ? Buffer.from(chunk).fill(0, 760) : chunk, done)),
  ],
  'a buffer is read after its callback': [
    /may be reused/,
    /Wrong data/,
    onWrite((chunk, done, write) => setImmediate(() => [done(), write(chunk, () => {})])),
  ],
  'a delivered chunk is reused': [
    /never overwritten/,
    /Wrong data/,
    (connection) =>
      void connection.on('newListener', (name) => name === 'end' && connection.on('data', (chunk) => chunk.fill(0))),
  ],
  'there is no back-pressure': [
    /bounds large/,
    /were taken/,
    onWrite((chunk, done, write) => (chunk.length > 1 ? done() : write(chunk, done))),
  ],
  'a reset looks like an end': [
    /is ECONNRESET at/,
    /ECONNRESET/,
    (connection) => ({ resetAndDestroy: () => connection.destroy() }),
  ],
  'destroy drops what was called back': [
    /destroy still delivers/,
    /ECONNRESET/,
    (connection) => {
      const destroy = connection.destroy.bind(connection);
      return {
        destroy: (error) => (error ? destroy(error) : Object.assign(connection, { destroy }).resetAndDestroy()),
      };
    },
  ],
  'onread goes on after a pause': [
    /returning false pauses/,
    /while the connection was paused/,
    (connection) => {
      const setReading = connection.setReading.bind(connection);
      return { setReading: () => setReading(true) };
    },
  ],
  'a port is wrong': [/addresses agree between/, /deep-equal/, () => ({ remotePort: 1 })],
};

t.setTimeout(0);

for (const [name, [only, message, fault]] of Object.entries(faults)) {
  t.test(`it notices that ${name}`, async (t) => {
    const run = (backend) => conformanceCases(backend, { only, quick: true })[0].run();
    await t.resolves(run(broken(() => {})));
    await t.rejects(run(broken(fault)), message);
  });
}

t.test('it notices that allocate gives memory that was used before', async (t) => {
  const memory = createMemoryBackend();
  const create = (...args) => Object.assign(memory.create(...args), { allocate: (size) => Buffer.alloc(size, 1) });
  await t.rejects(conformanceCases({ ...memory, create }, { only: /is zeroed/ })[0].run(), /not zeroed/);
});

t.test('a case that hangs fails at its deadline, with the state of its connections', async (t) => {
  let running;
  mock.timers.enable({ apis: ['setTimeout'] });
  await new Promise((onStuck) => {
    running = conformanceCases(broken(onWrite(onStuck)), { only: /both ends await/, timeout: 100 })[0].run();
  });
  mock.timers.tick(100);
  mock.timers.reset();
  await t.rejects(running, /took over 100 ms.*writableLength/);
});

t.test('a case that cannot run says what it needs, and a pattern must match something', async (t) => {
  t.match(conformanceCases(createMemoryBackend(), { only: /killed while idle/ }), [{ skip: /`module` option/ }]);
  t.throws(() => conformanceCases(createMemoryBackend(), { only: /no such case/ }), /only must be/);
  t.throws(() => conformanceCases('async+posix'), /backend must be/);
});
