import { join } from 'node:path';
import t from 'tap';
import { verbline } from '../../scripts/lib/own-devices.mjs';
import { root, succeed } from '../../scripts/lib/processes.mjs';
import { newestLongTermNode, setUp } from '../../scripts/lib/setup-steps.mjs';
import { checkRdma } from './consumer.js';

t.test('the same addon echoes over RDMA on the newest long-term Node', async (t) => {
  const node = join(await setUp('newest-node'), 'node');
  t.equal((await succeed([node, '--version'])).split('.')[0], `v${newestLongTermNode}`);
  await checkRdma(t, root, (args) => [node, verbline[1], ...args]);
});

t.test("the preload, which relies on Node's internals, works there too", async (t) => {
  const node = join(await setUp('newest-node'), 'node');
  for (const file of ['preload', 'sockets']) await t.resolves(succeed([node, `test/net/${file}.test.js`]), file);
});
