// Holds every import in packages/*/src to lib/import-rules.mjs and lib/import-graph.mjs. Type imports and import() count.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import typescript from 'typescript';
import { findCircles, findUpwardImports, layers } from './lib/import-graph.mjs';
import { objectionTo } from './lib/import-rules.mjs';
import { root } from './lib/processes.mjs';

const checkout = resolve(process.argv[2] ?? root);
const read = (file) => readFileSync(join(checkout, file), 'utf8');
const installed = Object.keys(JSON.parse(read('package.json')).dependencies);

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

for (const name of readdirSync(join(checkout, 'packages'))) {
  const source = `packages/${name}/src`;
  /** @type {import('./lib/import-graph.mjs').Graph} */
  const graph = new Map();
  for (const entry of readdirSync(join(checkout, source), { recursive: true })) {
    if (!/\.[cm]?ts$/.test(entry)) continue;
    const file = entry.replaceAll('\\', '/');
    const { importedFiles } = typescript.preProcessFile(read(`${source}/${file}`), true, true);
    const specifiers = [...new Set(importedFiles.map(({ fileName }) => fileName))];
    for (const specifier of specifiers) {
      const objection = objectionTo(`${source}/${file}`, specifier, installed);
      if (objection) fail(`${source}/${file} imports ${specifier}, but ${objection}.`);
    }
    const toSource = (specifier) => posix.join(posix.dirname(file), specifier).replace(/js$/, 'ts');
    graph.set(file, specifiers.filter((specifier) => specifier.startsWith('.')).map(toSource));
  }
  for (const circle of findCircles(graph)) fail(`${source} has a circle of imports: ${circle.join(' -> ')}`);
  const rows = layers[name] ?? [];
  for (const chain of findUpwardImports(graph, rows)) {
    fail(`${source}: ${chain.join(' -> ')} breaks the order ${rows.map((row) => row.join(', ')).join(' > ')}`);
  }
}
