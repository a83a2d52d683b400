// The manual's lists are held against the source.
import { readdirSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import t from 'tap';
import { commandTable } from '../../packages/cli/dist/main.js';
import { FIGURES } from '../../packages/metrics/dist/figures.js';
import { root } from './blocks.js';

const read = (path) => readFileSync(join(root, path), 'utf8');
const found = (text, pattern) => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))];
const missingFrom = (page, names) => names.filter((name) => !new RegExp(`\`${name}[\`( ]`).test(read(page)));

const source = readdirSync(join(root, 'packages'))
  .flatMap((name) =>
    readdirSync(join(root, 'packages', name, 'src'), { recursive: true }).map((file) => `packages/${name}/src/${file}`),
  )
  .filter((path) => path.endsWith('.ts'))
  .map(read)
  .join('\n');

t.test('docs/errors.md gives a remedy for every code', async (t) => {
  const quoted = found(source, /'(ERR_\w+|VERBLINE_\w+|ABORT_ERR|E[A-Z_]+)(?<!_)'/g);
  const codes = quoted.filter(
    (word) => !word.startsWith('E') || word.startsWith('ERR_') || word in constants.errno || word === 'ENOTFOUND',
  );
  const rows = found(read('docs/errors.md'), /^\| (`[A-Z].*?) \| .+ \| .+ \|$/gm);
  const listed = found(rows.join(' '), /`(\w+)`/g);
  t.ok(codes.includes('ERR_VERBLINE_CONFIG') && codes.includes('ECONNRESET'), 'the search finds codes');
  t.same(
    codes.filter((code) => !listed.includes(code)),
    [],
    'none is missing',
  );
  t.same(
    listed.filter((code) => code.includes('VERBLINE') && !codes.includes(code)),
    [],
    'none is stale',
  );
});

t.test('docs/monitoring.md has every channel and metric', async (t) => {
  const channels = found(source, /\bdiagnostic(?:<[^(]*)?\(\s*'([\w:-]+)'/g).map((name) => `verbline:${name}`);
  const calls = source.match(/(?<!function )\bdiagnostic[<(]/g);
  t.equal(channels.length, calls.length, 'the search finds the name in every call');
  t.same(found(read('docs/monitoring.md'), /^\| `(verbline:[\w:-]+)`/gm).sort(), channels.sort());
  const metrics = FIGURES.map(({ name }) => name);
  t.same(found(read('docs/monitoring.md'), /`verbline_(\w+)`/g).sort(), metrics.sort());
});

t.test('every command, entry point and export is in the manual', async (t) => {
  t.same(missingFrom('docs/cli.md', [...commandTable.keys()]), []);
  const entries = Object.keys(JSON.parse(read('package.json')).exports).filter((path) => path !== './package.json');
  t.same(
    missingFrom(
      'docs/api.md',
      entries.map((path) => join('verbline', path)),
    ),
    [],
  );
  t.same(missingFrom('docs/api.md', Object.keys(await import('verbline'))), []);
  const manual = readdirSync(join(root, 'docs'))
    .map((page) => read(`docs/${page}`))
    .join('\n');
  // The preload exports nothing, and would start.
  for (const entry of entries.filter((path) => path !== './register').map((path) => join('verbline', path))) {
    const unnamed = Object.keys(await import(entry)).filter((name) => !new RegExp(`[\`{,] ?${name}\\b`).test(manual));
    t.same(unnamed, [], entry);
  }
});
