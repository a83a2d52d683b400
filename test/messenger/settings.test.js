import t from 'tap';
import { createTransport } from 'verbline';
import { createMessenger, messengerSettings } from 'verbline/messenger';
import { z } from 'zod';
import { run } from '../config/support.js';

t.test("messengerSettings is a schema that a user's zod can work with", async (t) => {
  t.ok(messengerSettings instanceof z.ZodObject);
  const extended = messengerSettings.extend({ pool: z.string() });
  t.has(extended.parse({ pool: 'a', ms_max_streams: '1k' }), { pool: 'a', ms_max_streams: 1000, ms_max_backoff: 15 });
  t.has(z.object({ inner: messengerSettings }).parse({ inner: {} }), { inner: { ms_max_streams: 128 } });
  t.match(z.toJSONSchema(messengerSettings, { io: 'input' }).properties.ms_max_streams.description, /^Streams/);
  t.notOk(messengerSettings.safeParse({ ms_max_streams: 0 }).success);
});

t.test('every bad setting is named in one error', async (t) => {
  const transport = await createTransport();
  t.teardown(() => transport.close());
  await t.rejects(
    createMessenger(transport, { name: 'osd.0', ms_max_streams: 0, settings: { ms_close_timeout: null } }),
    {
      code: 'ERR_VERBLINE_CONFIG',
      message: /^ms_max_streams = 0: must be an integer from 1 to 65536\nms_close_timeout = null: must be a number/,
    },
  );
});

t.test('zod is loaded only by a look at the schema', async (t) => {
  const program = `const isLoaded = () => '__zod_globalConfig' in globalThis;
    const { createMessenger, messengerSettings } = await import('verbline/messenger');
    await createMessenger(await (await import('verbline')).createTransport(), { name: 'osd.0', ms_max_streams: '4' });
    console.log(isLoaded(), messengerSettings.parse({}).ms_max_streams, isLoaded());`;
  t.has(await run(process.execPath, ['--input-type=module', '-e', program]), { stdout: 'false 128 true\n' });
});
