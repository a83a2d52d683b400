/** Lines up rows in columns. The first `left` columns are set flush left, and the others flush right. */
export function formatTable(rows: readonly (readonly (string | number)[])[], left = Infinity): string {
  const cells = rows.map((row) => row.map(String));
  const width = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const widths = (cells[0] ?? []).map((_, column) => width(column));
  const pad = (cell: string, column: number): string =>
    cell[column < left ? 'padEnd' : 'padStart'](widths[column] ?? 0);
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

export function round(value: number, digits: number): number {
  return Number(value.toFixed(digits));
}

/** Three significant digits, and no exponent for large values. */
export function figure(value: number): string {
  return value >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

export function formatMs(milliseconds: number): string {
  return milliseconds < 1 ? `${figure(milliseconds * 1000)} us` : `${figure(milliseconds)} ms`;
}

export function formatRate(megabytesPerSecond: number): string {
  return `${figure(megabytesPerSecond)} MB/s`;
}

/** The value below which that share of the values lies. There must be one at least. */
export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((one, other) => one - other)[Math.ceil((values.length - 1) * share - 0.5)] as number;
}
