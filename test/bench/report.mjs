// The figures as text: lines for a terminal, and Markdown tables for docs/performance.md.
import { metrics } from './rows.mjs';

/** @typedef {import('./rows.mjs').Row & import('./rounds.mjs').Result} MeasuredRow */

const number = (value) =>
  value.toLocaleString('en', Math.abs(value) < 10 ? { maximumFractionDigits: 2 } : { maximumSignificantDigits: 3 });
const withUnit = (value, unit) => `${number(value)}${/^\w/.test(unit) ? ' ' : ''}${unit}`;

function median(values) {
  const [sorted, middle] = [values.toSorted((a, b) => a - b), (values.length - 1) / 2];
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/**
 * One line for each comparison. Each round gives its own ratio, so that a slow spell which hits both sides cancels out.
 * A target is met if the median meets it with either heap.
 * @param {MeasuredRow} row
 * @returns {{ cells: string[], met?: boolean }[]}
 */
export function compare({ title, metric, comparisons, figures, failures }) {
  if (failures.length > 0) return [{ cells: [title, 'failed', '', '', '', ''] }];
  const { unit, byDifference } = metrics[metric];
  const amount = (value) => (byDifference ? `${value < 0 ? '' : '+'}${withUnit(value, unit)}` : `${number(value)}x`);
  const describe = (values) => {
    if (values.length < 2) return values.map(amount).join();
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return `${amount(median(values))} (${number(least)}${least < 0 ? ' to ' : '–'}${number(most)})`;
  };
  return comparisons.map(({ beside: { label }, atMost, atLeast }, index) => {
    const results = [figures.fresh, figures.heap].map(({ verbline = [], [label]: theirs }) =>
      verbline.map((ours, round) => (byDifference ? ours - theirs[round] : ours / theirs[round])),
    );
    const medians = results.filter((values) => values.length > 0).map(median);
    const bound = atMost ?? atLeast;
    const met = bound && medians.every((value) => (atMost ? value <= bound : value >= bound));
    const target = bound ? `${atMost ? '≤' : '≥'}${amount(bound)}: ${met ? 'met' : 'missed'}` : '';
    const figure = (name) => withUnit(median(figures.fresh[name]), unit);
    const ours = index === 0 ? [title, figure('verbline')] : ['', ''];
    return { cells: [...ours, `${label}: ${figure(label)}`, ...results.map(describe), target], met };
  });
}

const headings = ['Work', 'verbline', 'Beside', 'Comparison', 'With a 300 MB heap', 'Target'];
const padded = (cells) =>
  cells
    .map((cell, at) => cell.padEnd([20, 13, 29, 22, 22, 0][at]))
    .join(' ')
    .trimEnd();

export const terminalHeading = padded(['Row', ...headings.slice(1)]);

/** @param {MeasuredRow} row */
export function terminalLines(row) {
  const lines = compare({ ...row, title: row.id }).map(({ cells }) => padded(cells));
  return [...lines, ...new Set(row.failures)].join('\n');
}

/** A row's comparisons share one line of the page, and the one that has a target comes first. */
function pageCells(row) {
  const lines = compare(row).map(({ cells }, index) => {
    const [title, ours, , fresh, heap, target] = cells;
    return { title, ours, fresh: fresh && `${row.comparisons[index].beside.label}: ${fresh}`, heap, target };
  });
  const ordered = lines.toSorted((one, other) => Boolean(other.target) - Boolean(one.target));
  const joined = (name) => ordered.flatMap((line) => line[name] || []).join('; ');
  return ['title', 'ours', 'fresh', 'heap', 'target'].map(joined);
}

/**
 * Replaces the table between `<!-- bench:NAME -->` and the next `<!-- /bench -->`.
 * @param {string} page
 * @param {{ name: string, rows: MeasuredRow[] }} section
 * @param {string} note How it was measured.
 */
export function fillPage(page, { name, rows }, note) {
  const lines = rows.map(pageCells);
  const titles = headings.filter((heading) => heading !== 'Comparison');
  const isUsed = (_, column) => lines.some((cells) => cells[column]);
  const table = [titles, titles.map(() => '---'), ...lines].map((cells) => `| ${cells.filter(isUsed).join(' | ')} |`);
  const marked = new RegExp(`(<!-- bench:${name} -->).*?(<!-- /bench -->)`, 's');
  if (!marked.test(page)) throw new Error(`The page has no <!-- bench:${name} --> marker`);
  return page.replace(marked, (_, start, end) => [start, ...table, '', note, end].join('\n'));
}
