// Programs rely on the names that the manual has shown. A name may be added, and none may go.
import { readFileSync } from 'node:fs';
import t from 'tap';
import { loadConfig } from 'verbline';
import { verbline } from '../config/support.js';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
const wordsOf = (text) => text.match(/[\w:-]+/g);

/** reference.test.js holds the manual's codes, channels and metrics to the source. */
async function namesToday(kind) {
  const [, what, whose] = /^(\w+)(?: of (.*))?$/.exec(kind);
  if (what === 'exports') return Object.keys(await import(whose));
  if (what === 'settings') return (await loadConfig({ file: false, env: {} })).keys();
  if (what === 'flags') return wordsOf((await verbline([...whose.split(' ').slice(1), '--help'])).stdout);
  return wordsOf(read(what === 'codes' ? '../../docs/errors.md' : '../../docs/monitoring.md'));
}

const promised = new Map();
for (const [, kind, names] of read('documented-names.txt').matchAll(/^(.+?): (.+)$/gm)) {
  promised.set(kind, [...(promised.get(kind) ?? []), ...names.split(' ')]);
}

for (const [kind, names] of promised) {
  const today = await namesToday(kind);
  t.strictSame(
    names.filter((name) => !today.includes(name)),
    [],
    kind,
  );
}
