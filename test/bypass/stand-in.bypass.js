// The stand-in carries verbline's traffic intact, counts what it should, and plays its quirks.
import { once } from 'node:events';
import t from 'tap';
import { createTransport } from 'verbline';
import { succeed } from '../../scripts/lib/processes.mjs';
import { closed, echo, MiB, roundTrip, serve } from '../traffic.js';
import { eventually } from '../wait.js';
import { bypassSetup } from './bypass.mjs';
import { compile } from './compile.mjs';
import { deviceCounts } from './counts.mjs';

t.test('it carries every size, and its counts follow', async (t) => {
  t.equal(deviceCounts().registrations, 0);
  const transport = await createTransport(bypassSetup.type);
  const listener = await serve(transport, bypassSetup.host, echo);
  const [connection] = await Promise.all([transport.connect(listener.at), once(listener, 'connection')]);
  for (const size of [1, 200, 201, 5000, 100_000, 9 * MiB]) t.equal(await roundTrip(connection, size), size);
  const { registrations, openRegions, sends, doorbells } = deviceCounts();
  t.ok(openRegions > 0 && registrations >= openRegions, `${registrations} registrations`);
  t.ok(sends >= transport.stats().rdma.sends && doorbells > 0, `${sends} SENDs`);
  await closed(connection.end());
  await transport.close();
  await t.resolves(eventually(() => deviceCounts().openRegions === 0));
  t.equal(deviceCounts().openRemoteRegions, 0);
});

t.test('each quirk changes what the device does', async (t) => {
  const probe = await compile('quirks', ['test/bypass/quirks.c'], ['-libverbs']);
  const under = (quirk) => succeed([probe], { env: { BYPASS_QUIRK: quirk } });
  t.equal(await under(''), 'granted 128, path with no GRH 0, inline SEND 0\n');
  t.equal(await under('inline-refused'), 'refused, errno 0\n');
  t.equal(await under('inline-lowered'), 'granted 48, path with no GRH 0, inline SEND 22\n');
  t.equal(await under('grh-required'), 'granted 128, path with no GRH 22, inline SEND 22\n');
});
