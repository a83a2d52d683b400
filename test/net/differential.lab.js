import t from 'tap';
import { createTransport } from 'verbline';
import { rdmaSetups } from '../lab/devices.js';
import { testDifferential } from './differential.js';

const seeds = process.env.VERBLINE_SCENARIOS === 'full' ? 500 : 25;
for (const { type, host } of rdmaSetups.filter(({ settings }) => !settings.ms_async_rdma_cm)) {
  const transport = await createTransport(type);
  await testDifferential(t, { host, transport, seeds });
  await transport.close();
}
