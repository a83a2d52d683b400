import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { root } from '../../scripts/lib/processes.mjs';

const page = readFileSync(join(root, 'docs/architecture.md'), 'utf8');
const quoted = [...page.matchAll(/`([^`]+)`/g)].map(([, text]) => text);

t.test('every file that the page names exists', async (t) => {
  const paths = quoted.filter((text) => /(\/|\.(ts|h|mjs))$/.test(text));
  t.ok(paths.includes('endpoint.ts'), 'the search finds paths');
  const exists = (path) => ['', 'packages/verbs/src'].some((folder) => existsSync(join(root, folder, path)));
  t.same(
    paths.filter((path) => !exists(path)),
    [],
  );
});

t.test('every package is on the page', async (t) => {
  const packages = readdirSync(join(root, 'packages')).filter((name) =>
    existsSync(join(root, 'packages', name, 'src')),
  );
  t.same(
    packages.filter((name) => !quoted.includes(name)),
    [],
  );
});
