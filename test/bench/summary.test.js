import t from 'tap';
import { summarize } from './summary.mjs';
import { fillPage, terminalLines } from './tables.mjs';

const [ours, beside] = [{ label: 'a' }, { label: 'b' }];
const rowOf = (target, samples = { a: [20, 30, 400], b: [10, 10, 100] }, failures = {}) =>
  summarize({
    id: 'x',
    title: 'X',
    place: 'host',
    metric: 'latency',
    comparisons: [{ ours, beside, ...target }],
    samples,
    failures,
  });

t.test("a target is judged by the median of each round's own ratio", async (t) => {
  t.match(rowOf({ atMost: 3 }).comparisons, [{ result: { median: 3, least: 2, most: 4 }, met: true }]);
  t.equal(rowOf({ atMost: 2.9 }).comparisons[0].met, false);
  t.equal(rowOf({ atLeast: 3.1 }).comparisons[0].met, false);
  t.match(rowOf({ difference: true, atMost: 19 }).comparisons, [{ result: { median: 20 }, met: false }]);
  t.equal(rowOf({}, { a: [1, 2, 4, 100], b: [1, 1, 1, 1] }).figures.a.median, 3);
});

t.test('an entrant that failed has no figure and meets no target', async (t) => {
  const row = rowOf({ atMost: 3 }, { b: [1] }, { a: 'it broke' });
  t.equal(row.comparisons[0].met, undefined);
  t.match(terminalLines(row), /a: failed.*a FAILED: it broke/s);
});

t.test('only what stands between the markers of a page is replaced', async (t) => {
  const page = ['machine', 'rdma', 'limited', 'qemu', 'own', 'tcp', 'thresholds']
    .map((name) => `kept\n<!-- bench:${name} -->\nstale\n<!-- /bench -->`)
    .join('\n');
  const report = { date: '2000-01-01', machine: 'a machine', rounds: 3, rows: [rowOf({ atMost: 2 })] };
  const filled = fillPage(page, report);
  t.match(filled, '| X | a: 30 us (20 to 400) | b: 10 us (10 to 100) | 3x (2 to 4) | at most 2x: MISSED |');
  t.same([filled.match(/kept/g).length, filled.includes('stale')], [7, false]);
  t.equal(fillPage(filled, report), filled);
  t.throws(() => fillPage('no markers', report), /lost its <!-- bench:machine/);
});
