import t from 'tap';
import { compare, fillPage } from './report.mjs';

const rowOf = (metric, target, fresh, heap = {}) => ({
  title: 'Work',
  metric,
  comparisons: [{ beside: { label: 'C' }, ...target }],
  figures: { fresh, heap },
  failures: [],
});

t.test("a comparison is the median of each round's own ratio", async (t) => {
  t.strictSame(compare(rowOf('time', { atMost: 2.5 }, { verbline: [4, 30, 9], C: [2, 10, 6] })), [
    { cells: ['Work', '9 us', 'C: 6 us', '2x (1.5–3)', '', '≤2.5x: met'], met: true },
  ]);
});

t.test('a target must hold with either heap', async (t) => {
  const row = rowOf('speed', { atLeast: 1.5 }, { verbline: [20], C: [10] }, { verbline: [14], C: [10] });
  t.strictSame(compare(row)[0].cells.slice(3), ['2x', '1.4x', '≥1.5x: missed']);
});

t.test('lateness is compared by difference, and a failure gives no figure', async (t) => {
  const row = rowOf('lateness', { atMost: 2 }, { verbline: [3.5], C: [1] });
  t.strictSame(compare(row)[0].cells.slice(3), ['+2.5 ms', '', '≤+2 ms: missed']);
  t.strictSame(compare({ ...row, failures: ['C: it ended'] }), [{ cells: ['Work', 'failed', '', '', '', ''] }]);
});

t.test('a table replaces only its own part of the page', async (t) => {
  const page = '<!-- bench:a -->\nold\n<!-- /bench -->\n<!-- bench:b -->\nkept\n<!-- /bench -->';
  const rows = [rowOf('time', {}, { verbline: [4], C: [2] })];
  const table = '| Work | verbline | Beside |\n| --- | --- | --- |\n| Work | 4 us | C: 2x |';
  t.equal(fillPage(page, { name: 'a', rows }, 'Note.'), page.replace('old', `${table}\n\nNote.`));
  t.throws(() => fillPage(page, { name: 'c', rows }, ''), /no <!-- bench:c --> marker/);
});

t.test("a row's comparisons share a line, and the one with the target comes first", async (t) => {
  const row = rowOf('time', {}, { verbline: [4], C: [2], TCP: [8] });
  row.comparisons.push({ beside: { label: 'TCP' }, atMost: 1 });
  const page = fillPage('<!-- bench:a --><!-- /bench -->', { name: 'a', rows: [row] }, '');
  t.equal(page.split('\n')[3], '| Work | 4 us | TCP: 0.5x; C: 2x | ≤1x: met |');
});
