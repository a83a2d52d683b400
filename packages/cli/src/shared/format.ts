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
