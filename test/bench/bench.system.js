// This shows only that the benchmark still runs. Its figures are judged by people, on a quiet machine.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { execute, root } from '../../scripts/lib/processes.mjs';
import { drawChart } from './chart.mjs';
import { fillPage } from './tables.mjs';

const bench = [process.execPath, 'test/bench/run.mjs', '--quick'];

t.test('every row on the host and in User-Mode Linux gives a figure for every entrant', async (t) => {
  const { status, stdout, output } = await execute([...bench, '--only', 'host,uml', '--json', '-'], { seconds: 600 });
  if (!t.equal(status, 0, 'it succeeds', { output })) return;
  const report = JSON.parse(stdout);
  const where = new Set(report.rows.map(({ place, device }) => `${place} ${device ?? 'TCP'}`));
  t.same([...where], ['host TCP', 'uml rxe0', 'uml siw0']);
  t.same(
    report.rows.filter(({ comparisons }) => comparisons.some(({ result }) => !result)),
    [],
  );
  t.equal(
    drawChart(report.rows).match(/<polyline points="[\d., ]+"/g).length,
    12,
    'three lines in each of four panels',
  );
  t.match(fillPage(readFileSync(join(root, 'docs/performance.md'), 'utf8'), report), /in 1 rounds.*rstream.*zeromq/s);
});
