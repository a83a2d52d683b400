// A daemon that opens RDMA and then forks fails in its child, and one that forks first dies in silence.
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { testDaemon } from '../cli/daemon.js';
import { flagsFor, node, verbline } from '../cli/processes.js';
import { oneForEachDevice, siw, usuallyOn } from '../lab/devices.js';

const fixture = (name) => fileURLToPath(new URL(`../cli/fixtures/${name}.js`, import.meta.url));

for (const setup of usuallyOn(siw)) testDaemon(t, setup);

for (const setup of oneForEachDevice) {
  t.test(`${setup.name}: a wrong device is reported on the terminal`, async (t) => {
    const args = ['perf', ...flagsFor(setup), '--listen', '--host', setup.host, '--daemonize'];
    t.match(await verbline([...args, '--ms-async-rdma-device-name=mlx4_0']), { status: 1, stderr: /mlx4_0/ });
  });

  t.test(`${setup.name}: daemonize() is refused while the device is open, and works once it is closed`, async (t) => {
    const { status, stdout, stderr } = await node([fixture('wrong-order'), JSON.stringify(setup)]);
    t.equal(status, 0, stderr);
    const refusal = { code: 'ERR_VERBLINE_DAEMON_ORDER', message: `${setup.device} is open`, hint: /first/ };
    t.match(JSON.parse(stdout), { refusals: [refusal, refusal], blocks: 2 });
  });

  const env = setup.device === 'siw0' ? { RDMAV_FORK_SAFE: '1' } : {};
  t.test(`${setup.name}: children and threads disturb no transfer, with ${JSON.stringify(env)}`, async (t) => {
    const { status, stdout, stderr } = await node([fixture('offspring'), JSON.stringify(setup)], { env });
    t.equal(status, 0, stderr);
    const { blocks, result } = JSON.parse(stdout);
    t.ok(blocks > 2 && result.held > 0, 'the parent was using the device');
    t.same([result.spawned, result.leaked], [100, []]);
    for (const kind of ['forked', 'clustered']) t.same(result[kind], { inherited: [], blocks: 2, status: 0 }, kind);
    t.same(result.thread, { blocks: 2, status: 0 });
  });
}
