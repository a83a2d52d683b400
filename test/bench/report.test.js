import t from 'tap';
import { compare, fillPage } from './report.mjs';

const rounds = (byLabel) =>
  Object.fromEntries(
    Object.entries(byLabel).map(([label, all]) => [label, all.map((each) => (each.figure ? each : { figure: each }))]),
  );
const rowOf = (metric, targets, fresh, heap = {}) => ({
  title: 'Work',
  metric,
  comparisons: [{ beside: { label: 'C' }, ...targets }],
  figures: { fresh: rounds(fresh), heap: rounds(heap) },
  failures: [],
});

t.test("a comparison is the median of each round's own ratio", async (t) => {
  const [line] = compare(rowOf('time', { target: 0.4 }, { verbline: [4, 40, 8], C: [2, 10, 6] }));
  t.hasStrict(line, { ours: '8 us', steady: '0.5 (0.25 to 0.75)', first: '', target: '0.4: met', met: true });
});

t.test('more is better in every column', async (t) => {
  const figures = { verbline: [{ figure: 30, first: 20, cpu: 1 }], C: [{ figure: 10, first: 10, cpu: 4 }] };
  t.hasStrict(compare(rowOf('speed', {}, figures))[0], { steady: '3', first: '2', cpu: '4' });
});

t.test('each heap has its own target', async (t) => {
  const row = rowOf('speed', { target: 1.5, heapTarget: 4 }, { verbline: [20], C: [10] }, { verbline: [30], C: [10] });
  t.hasStrict(compare(row)[0], { steady: '2', heap: '3', target: '1.5, 4: missed' });
});

t.test('lateness is compared by difference, and a failure gives no figure', async (t) => {
  const row = rowOf('lateness', { target: 2 }, { verbline: [3.5], C: [1] });
  t.hasStrict(compare(row)[0], { steady: '+2.5 ms', target: '+2 ms: missed' });
  t.strictSame(compare({ ...row, failures: ['C: it ended'] }), [{ title: 'Work', ours: 'failed' }]);
});

t.test('a table replaces only its own part of the page, and has no targets', async (t) => {
  const page = '<!-- bench:a -->\nold\n<!-- /bench -->\n<!-- bench:b -->\nkept\n<!-- /bench -->';
  const rows = [rowOf('time', { target: 1 }, { verbline: [4], C: [2] })];
  const table = '| Work | verbline | Beside | Times faster |\n| --- | --- | --- | --- |\n| Work | 4 us | C | 0.5 |';
  t.equal(fillPage(page, { name: 'a', rows }, 'Note.'), page.replace('old', `${table}\n\nNote.`));
  t.throws(() => fillPage(page, { name: 'c', rows }, ''), /no <!-- bench:c --> marker/);
});
