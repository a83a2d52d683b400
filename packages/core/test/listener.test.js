import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import t from 'tap';
import { QueueingListener } from '../dist/transport/listener.js';

t.test('a handler that throws on an early connection strands neither the rest nor later ones', async (t) => {
  const listener = new QueueingListener();
  const [connections, heard, thrown] = [[0, 1, 2].map(() => new PassThrough()), [], []];
  listener.offer(connections[0]);
  listener.offer(connections[1]);
  process.setUncaughtExceptionCaptureCallback(null);
  process.setUncaughtExceptionCaptureCallback((error) => thrown.push(error.message));
  listener.on('connection', (connection) => {
    if (heard.push(connections.indexOf(connection)) === 1) throw new Error('a bug in the handler');
  });
  await nextTurn();
  await nextTurn();
  process.setUncaughtExceptionCaptureCallback(null);
  listener.offer(connections[2]);
  t.same(thrown, ['a bug in the handler']);
  t.same(heard, [0, 1, 2]);
});
