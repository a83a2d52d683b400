import { join } from 'node:path';
import t from 'tap';
import { verbline } from '../../scripts/lib/own-devices.mjs';
import { root, succeed } from '../../scripts/lib/processes.mjs';
import { setUp } from '../../scripts/lib/setup-steps.mjs';
import { checkRdma } from './consumer.js';

t.test('the same addon echoes over RDMA on the newest long-term Node', async (t) => {
  const node = join(await setUp('newest-node'), 'node');
  t.not((await succeed([node, '--print', 'process.release.lts'])).trim(), 'undefined', 'it is a long-term release');
  await checkRdma(t, root, (args) => [node, verbline[1], ...args]);
});
