// What the additions do when the peer is the last release, which announces none of them.
import { randomBytes } from 'node:crypto';
import t from 'tap';
import { importFromBuild } from '../release/import-from-build.mjs';
import { releasedFolder, skipWithoutRelease } from '../release/released-build.mjs';
import { eventually } from '../wait.js';
import { ECHO, echo, Fixture, NOTE } from './fixture.js';

t.setTimeout(0);
const skip = await skipWithoutRelease();

t.test('`into` and aborts work, and a stream is refused with the reason', { skip, timeout: 60_000 }, async (t) => {
  const { createTransport } = await importFromBuild(releasedFolder, 'verbline');
  const { createMessenger } = await importFromBuild(releasedFolder, 'verbline/messenger');
  const transport = await createTransport();
  const released = await createMessenger(transport, { name: 'osd.0', ms_close_timeout: 0 });
  t.teardown(() => released.close().then(() => transport.close()));
  const strays = [];
  released.on('message', ({ type }) => strays.push(type));
  released.handle(ECHO, ({ data }) => ({ data }));
  released.handle(NOTE, () => new Promise(() => {}));
  const session = (await (await Fixture.open(t)).client('client.a')).connect(await released.bind());

  await t.rejects(session.openStream({ type: 1 }), {
    code: 'ERR_VERBLINE_FEATURES',
    message: /osd\.0 .* has no streams/,
  });
  const [data, into] = [randomBytes(3 << 20), Buffer.alloc(3 << 20)];
  await session.request({ type: ECHO, data }, { into });
  t.ok(into.equals(data));
  const controller = new AbortController();
  const asked = session.request({ type: NOTE }, { signal: controller.signal });
  await eventually(() => released.stats().messagesReceived === 2);
  controller.abort();
  await t.rejects(asked, { name: 'AbortError' });
  await echo(session);
  await session.close();
  await eventually(() => released.stats().faults > 0);
  t.strictSame([strays, released.stats().messagesReceived, released.stats().reconnects], [[], 3, 0]);
});
