// The benchmark's rows beside perftest, which spins and so needs QEMU.
import t from 'tap';
import { execute } from '../../scripts/lib/processes.mjs';

const bench = [process.execPath, 'test/bench/run.mjs', '--quick'];

// This takes siw, and the next rxe.
t.test('they run in one guest', async (t) => {
  const result = await execute([...bench, '--only', 'qemu', '--device', 'siw0'], { seconds: 600 });
  t.match(result, { status: 0, stdout: /ib_send_lat: \d.*ib_send_bw: \d.*Failures: 0/s });
});

t.test('it runs between two machines', async (t) => {
  const script = `
    if [ $LAB_HOST = 1 ]; then exec "$@" --listen 192.0.2.1 2>$LAB_SHARED/said; fi
    until grep -qs Waiting $LAB_SHARED/said || [ -e /job/status-1 ]; do sleep 0.2; done
    "$@" --connect 192.0.2.1 --only perftest-stream || { cat $LAB_SHARED/said; exit 1; }`;
  const result = await execute([
    process.execPath,
    'test/lab/run.mjs',
    '--pair',
    'bash',
    '-c',
    script,
    'bench',
    ...bench,
  ]);
  t.match(result, { status: 0, stdout: /machines, rxe0.*verbline: \d.*ib_send_bw: \d.*Failures: 0/s });
});
