import { execFileSync } from 'node:child_process';
import t from 'tap';
import { node, start } from '../cli/processes.js';
import { rxe, usuallyOn } from '../lab/devices.js';
import { example, testExamples } from './examples.js';

for (const setup of usuallyOn(rxe)) testExamples(t, setup);

t.test('two networks', async (t) => {
  const stdout =
    /^public: .* at 192\.0\.2\.1:\d+ over async\+posix\ncluster: .* at 198\.51\.100\.1:\d+ over async\+iwarp\n$/;
  t.match(await node([example('networks.js'), example('networks.conf')]), { status: 0, stdout });
});

// Last, since it takes the device away.
t.test('failover from RoCE to TCP loses no request, and doubles none', async (t) => {
  const running = start(process.execPath, [example('failover.js'), 'async+rdma,async+posix', rxe.host, 1200]);
  t.teardown(() => running.stop());
  await running.said(/^\+4 = 10 over async\+rdma$/m);
  execFileSync('rdma', ['link', 'delete', rxe.device]);
  const [, last, total] = await running.said(/^\+(\d+) = (\d+) over async\+posix$/m);
  t.equal(Number(total), (last * (Number(last) + 1)) / 2);
});
