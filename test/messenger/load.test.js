import t from 'tap';
import { loopback, verbline } from '../cli/processes.js';
import { holdsSteady, reportsStoppedDaemons, survivesCuts } from './load.js';

t.test('a steady load', (t) => holdsSteady(t, loopback, '--runtime 0.5 --rwmixread 50'));
t.test('cuts lose nothing', (t) => survivesCuts(t, loopback, '--runtime 1.5 --bs 128k --iodepth 4'));
// The daemons that go on must not be reported, so the grace has to outlast a busy machine's pauses.
t.test('stopped daemons are reported', (t) => reportsStoppedDaemons(t, loopback, '--iodepth 1', 6));

t.test('a store that cannot be is refused before anything starts', async (t) => {
  t.match(await verbline(['load', '--size', '8k', '--iodepth', '3']), { status: 2, stderr: /fewer than --iodepth/ });
  t.match(await verbline(['load', '--size', '1P']), { status: 2, stderr: /too much for this host/ });
});
