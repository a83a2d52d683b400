// The figures as text: lines for a terminal, and Markdown tables for docs/performance.md.
import { metrics } from './rows.mjs';

/** @typedef {import('./rows.mjs').Row & import('./rounds.mjs').Result} MeasuredRow */

const number = (value) => value.toLocaleString('en', { maximumSignificantDigits: Math.abs(value) < 100 ? 2 : 3 });
const withUnit = (value, unit) => `${number(value)}${/^\w/.test(unit) ? ' ' : ''}${unit}`;

function median(values) {
  const [sorted, middle] = [values.toSorted((a, b) => a - b), (values.length - 1) / 2];
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

const columns = {
  title: 'Work',
  ours: 'verbline',
  label: 'Beside',
  steady: 'Times faster',
  first: 'First second',
  cpu: 'Times less CPU',
  heap: 'With 200 MB',
  target: 'Target',
};

/**
 * One line for each comparison. Each round gives its own ratio, so that a slow spell which hits both sides cancels out.
 * @param {MeasuredRow} row
 * @returns {(Partial<typeof columns> & { met?: boolean })[]}
 */
export function compare({ title, metric, comparisons, figures, failures }) {
  if (failures.length > 0) return [{ title, ours: 'failed' }];
  const { unit, byDifference, isCost } = metrics[metric];
  const amount = (value) => (byDifference ? `${value < 0 ? '' : '+'}${withUnit(value, unit)}` : number(value));
  const middle = (values) => (values.length > 0 ? amount(median(values)) : '');
  const withRange = (values) =>
    middle(values) + (values.length > 1 ? ` (${number(Math.min(...values))} to ${number(Math.max(...values))})` : '');
  const gain = (ours, theirs) => (isCost ? theirs / ours : ours / theirs);
  return comparisons.map(({ beside: { label }, target, heapTarget }, index) => {
    const each = (heap, of) =>
      (figures[heap].verbline ?? [])
        .map((ours, round) => of(ours, figures[heap][label][round]))
        .filter(Number.isFinite);
    const [fresh, heap] = ['fresh', 'heap'].map((name) =>
      each(name, (ours, theirs) => (byDifference ? ours.figure - theirs.figure : gain(ours.figure, theirs.figure))),
    );
    const targets = [
      [fresh, target],
      [heap, heapTarget],
    ].filter(([values, bound]) => values.length > 0 && bound);
    const met = targets.every(([values, bound]) => (byDifference ? median(values) <= bound : median(values) >= bound));
    const hasRates = !byDifference && metric !== 'cpuEach';
    return {
      ...(index === 0 && { title, ours: withUnit(median(each('fresh', ({ figure }) => figure)), unit) }),
      label,
      steady: withRange(fresh),
      first: hasRates ? middle(each('fresh', (ours, theirs) => ours.first / theirs.first)) : '',
      cpu: hasRates ? middle(each('fresh', (ours, theirs) => theirs.cpu / ours.cpu)) : '',
      heap: withRange(heap),
      ...(targets.length > 0 && {
        target: `${targets.map(([, bound]) => amount(bound)).join(', ')}: ${met ? 'met' : 'missed'}`,
        met,
      }),
    };
  });
}

const widths = [20, 16, 16, 22, 13, 15, 18, 0];
const padded = (line) =>
  Object.keys(columns)
    .map((key, at) => (line[key] ?? '').padEnd(widths[at]))
    .join(' ')
    .trimEnd();

export const terminalHeading = padded({ ...columns, title: 'Row' });

/** @param {MeasuredRow} row */
export function terminalLines(row) {
  return [...compare({ ...row, title: row.id }).map(padded), ...new Set(row.failures)].join('\n');
}

/**
 * Replaces the table between `<!-- bench:NAME -->` and the next `<!-- /bench -->`. Targets are not the page's concern.
 * @param {string} page
 * @param {{ name: string, rows: MeasuredRow[] }} section
 * @param {string} note How it was measured.
 */
export function fillPage(page, { name, rows }, note) {
  const lines = rows.flatMap(compare);
  const keys = Object.keys(columns).filter((key) => key !== 'target' && lines.some((line) => line[key]));
  const rule = Object.fromEntries(keys.map((key) => [key, '---']));
  const table = [columns, rule, ...lines].map((line) => `| ${keys.map((key) => line[key] ?? '').join(' | ')} |`);
  const marked = new RegExp(`(<!-- bench:${name} -->).*?(<!-- /bench -->)`, 's');
  if (!marked.test(page)) throw new Error(`The page has no <!-- bench:${name} --> marker`);
  return page.replace(marked, (_, start, end) => [start, ...table, '', note, end].join('\n'));
}
