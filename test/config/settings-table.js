// Makes the tables of docs/configuration.md from the schemas. `node test/config/settings-table.js` writes them.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { formatBytes } from '../../packages/core/dist/util/text.js';
import { createRegistry, settingGroups } from '../../packages/stack/dist/internal.js';

export const page = new URL('../../docs/configuration.md', import.meta.url);
const GENERATED = /(<!-- Generated from the schemas[^\n]*-->\n).*(<!-- End of generated tables. -->)/s;

function shownDefault({ default: value, allowed, isAutomatic }) {
  if (isAutomatic) return '`automatic`';
  if (value === '') return 'none';
  return allowed.startsWith('a size') && value % 1024 === 0 && value > 0 ? formatBytes(value) : `\`${value}\``;
}

/** An error says "an integer from 1 to 255", which a table can say more briefly. */
function shownAllowed(allowed) {
  return allowed
    .replace(/^an? (integer|number|size) from /, (_, kind) => (kind === 'integer' ? 'integer ' : ''))
    .replace(/(?<=\d|B) to (?=\d)/, '–')
    .replace(/(\d.*) up$/, 'from $1')
    .replace(/^one of |^a (?=list)/, '')
    .replace('true or false', 'switch');
}

function row([key, spec]) {
  return [`\`${key}\``, shownDefault(spec), shownAllowed(spec.allowed), spec.description];
}

function table(rows) {
  const heading = ['Setting', 'Default', 'Allowed', 'Meaning'];
  return [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}

function tables() {
  const groups = settingGroups(createRegistry(), { open: false }).map((group) => ({
    ...group,
    entries: Object.entries(group.settings),
  }));
  const sections = new Map();
  for (const [key, spec] of new Map(groups.flatMap(({ entries }) => entries))) {
    const owners = groups.filter(({ entries }) => entries.some(([other]) => other === key));
    const title = owners.map((group) => group.title).join(' and ');
    if (!sections.has(title)) sections.set(title, { perNetwork: owners[0].perNetwork, rows: [] });
    sections.get(title).rows.push(row([key, spec]));
  }
  return [...sections].map(([title, { perNetwork, rows }]) => {
    const forms = perNetwork ? 'Also [per network](#the-two-networks).\n\n' : '';
    return `### ${title}\n\n${forms}${table(rows)}`;
  });
}

export function currentPage() {
  const text = readFileSync(page, 'utf8');
  if (!GENERATED.test(text)) throw new Error('docs/configuration.md has lost the marks around its tables');
  return text.replace(GENERATED, (_, start, end) => `${start}\n${tables().join('\n')}\n${end}`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(page, currentPage());
