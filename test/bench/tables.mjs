// The figures as text: lines for a terminal, and Markdown tables for docs/performance.md.

/** @typedef {ReturnType<typeof import('./summary.mjs').summarize>} Summary */

const number = (value) =>
  value.toLocaleString('en', Math.abs(value) < 1 ? { maximumFractionDigits: 2 } : { maximumSignificantDigits: 3 });
const withUnit = (value, unit) => `${number(value)}${/^\w/.test(unit) ? ' ' : ''}${unit}`;
const range = ({ least, most }) => `(${number(least)} to ${number(most)})`;

/** @param {Summary} row */
function cellsOf({ figures, unit }, { ours, beside, difference, atMost, atLeast, result, met }) {
  const figure = (label) =>
    `${label}: ${figures[label] ? `${withUnit(figures[label].median, unit)} ${range(figures[label])}` : 'failed'}`;
  const amount = (value) => (difference ? `${value < 0 ? '' : '+'}${withUnit(value, unit)}` : `${number(value)}x`);
  const bound = atMost === undefined ? `at least ${amount(atLeast ?? 0)}` : `at most ${amount(atMost)}`;
  return {
    ours: figure(ours),
    beside: figure(beside),
    result: result ? `${amount(result.median)} ${range(result)}` : '',
    target: met === undefined ? '' : `${bound}: ${met ? 'met' : 'MISSED'}`,
  };
}

/** @param {Summary} row */
export function terminalLines(row) {
  const lines = row.comparisons.map((comparison) => {
    const { ours, beside, result, target } = cellsOf(row, comparison);
    return `  ${ours.padEnd(46)} ${beside.padEnd(44)} ${result.padEnd(23)} ${target}`.trimEnd();
  });
  const failures = Object.entries(row.failures).map(([label, reason]) => `  ${label} FAILED: ${reason}`);
  return [`${row.title} [${[row.id, row.place, row.device].filter(Boolean).join(', ')}]`, ...lines, ...failures].join(
    '\n',
  );
}

/** @param {Summary[]} rows */
function table(rows, limited = false) {
  const lines = rows.flatMap((row) =>
    row.comparisons
      .filter((comparison) => Boolean(comparison.limited) === limited)
      .map((comparison, index) => {
        const { ours, beside, result, target } = cellsOf(row, comparison);
        const repeats = index > 0 && row.comparisons[index - 1].ours === comparison.ours;
        return [index === 0 ? row.title : '', repeats ? '' : ours, beside, result, target];
      }),
  );
  const headings = ['Work', 'Ours', 'Beside', 'Comparison', 'Target'];
  const width = lines.some((cells) => cells[4]) ? 5 : 4;
  return [headings, headings.map(() => '---'), ...lines]
    .map((cells) => `| ${cells.slice(0, width).join(' | ')} |`)
    .join('\n');
}

/**
 * Replaces what stands between each `<!-- bench:NAME -->` and the next `<!-- /bench -->`.
 * @param {string} page
 * @param {{ date: string, machine: string, rounds: number, rows: Summary[] }} report
 */
export function fillPage(page, { date, machine, rounds, rows }) {
  const placeOf = ({ id, place }) => (id.startsWith('threshold-') ? 'thresholds' : place);
  const at = (place) => rows.filter((row) => placeOf(row) === place && !row.charted);
  const byDevice = (place, limited) =>
    [...new Set(at(place).map(({ device }) => device))]
      .map(
        (device) =>
          `On ${device}:\n\n${table(
            at(place).filter((row) => row.device === device),
            limited,
          )}`,
      )
      .join('\n\n');
  const parts = {
    machine: `Measured on ${date}, in ${rounds} rounds, on ${machine}.`,
    rdma: byDevice('uml'),
    limited: byDevice('uml', true),
    thresholds: byDevice('thresholds'),
    qemu: byDevice('qemu'),
    own: table(at('host').filter(({ id }) => id.startsWith('own-'))),
    tcp: table(at('host').filter(({ id }) => !id.startsWith('own-'))),
  };
  for (const name of Object.keys(parts)) {
    if (!page.includes(`<!-- bench:${name} -->`))
      throw new Error(`the page has lost its <!-- bench:${name} --> marker`);
  }
  return page.replace(
    /(<!-- bench:(\w+) -->).*?(<!-- \/bench -->)/gs,
    (_, start, name, end) => `${start}\n${parts[name]}\n${end}`,
  );
}
