// Makes the tables of docs/configuration.md from the schemas. `node test/config/settings-table.js` writes them.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { formatBytes } from '../../packages/core/dist/internal.js';
import { createRegistry, settingGroups } from '../../packages/stack/dist/internal.js';

export const page = new URL('../../docs/configuration.md', import.meta.url);
const GENERATED = /(<!-- Generated from the schemas[^\n]*-->\n).*(<!-- End of generated tables. -->)/s;

function shownDefault({ default: value, allowed }) {
  if (value === undefined || value === '') return 'unset';
  return allowed.startsWith('a size') && value % 1024 === 0 && value > 0 ? formatBytes(value) : `\`${value}\``;
}

function row([key, schema]) {
  const meta = schema.meta();
  return [`\`${key}\``, shownDefault(meta), meta.allowed, meta.description];
}

/** Padded as the formatter pads it. */
function table(rows) {
  const heading = ['Setting', 'Default', 'Allowed', 'Meaning'];
  const widths = heading.map((title, column) => Math.max(title.length, ...rows.map((cells) => cells[column].length)));
  const line = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |\n`;
  return [heading, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('');
}

function tables() {
  const groups = settingGroups(createRegistry(), { open: false }).map((group) => ({
    ...group,
    entries: Object.entries(group.schema.shape),
  }));
  const sections = new Map();
  for (const [key, schema] of new Map(groups.flatMap(({ entries }) => entries))) {
    const owners = groups.filter(({ entries }) => entries.some(([other]) => other === key));
    const title = owners.map((group) => group.title).join(' and ');
    if (!sections.has(title)) sections.set(title, { perNetwork: owners[0].perNetwork, rows: [] });
    sections.get(title).rows.push(row([key, schema]));
  }
  return [...sections].map(([title, { perNetwork, rows }]) => {
    const forms = perNetwork ? 'Each also has a [form for one network](#the-two-networks).\n\n' : '';
    return `### ${title}\n\n${forms}${table(rows)}`;
  });
}

export function currentPage() {
  const text = readFileSync(page, 'utf8');
  if (!GENERATED.test(text)) throw new Error('docs/configuration.md has lost the marks around its tables');
  return text.replace(GENERATED, (_, start, end) => `${start}\n${tables().join('\n')}\n${end}`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(page, currentPage());
