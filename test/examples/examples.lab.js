import t from 'tap';
import { node } from '../cli/processes.js';
import { rdmaSetups } from '../lab/devices.js';
import { example, testExamples } from './examples.js';

for (const setup of rdmaSetups.filter(({ settings }) => !settings.ms_async_rdma_cm)) testExamples(t, setup);

t.test('two networks', async (t) => {
  const stdout =
    /^public: .* at 192\.0\.2\.1:\d+ over async\+posix\ncluster: .* at 198\.51\.100\.1:\d+ over async\+iwarp\n$/;
  t.match(await node([example('networks.js'), example('networks.conf')]), { status: 0, stdout });
});
