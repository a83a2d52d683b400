// Only the root package is installed, so compiled files must reach their sibling packages by relative path.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const siblingImport = /\b(from |import |import\()(['"])@verbline\/([a-z]+)(?:\/([a-z/-]+))?\2/g;
// tsc may name an inferred type by its place in a sibling's source, which is not installed.
const siblingSource = /(import\("(?:\.\.\/)+[a-z]+)\/src\//g;

for (const name of readdirSync(join(root, 'packages'))) {
  const dist = join(root, 'packages', name, 'dist');
  for (const entry of readdirSync(dist, { recursive: true })) {
    if (!/\.(js|d\.ts)$/.test(entry)) continue;
    const file = join(dist, entry);
    const before = readFileSync(file, 'utf8');
    const compiledOnly = before.replace(siblingSource, '$1/dist/');
    const after = compiledOnly.replace(siblingImport, (_, keyword, quote, sibling, module = 'index') => {
      const target = sibling === 'native' ? 'native/index.cjs' : `packages/${sibling}/dist/${module}.js`;
      return `${keyword}${quote}${relative(dirname(file), join(root, target)).replaceAll('\\', '/')}${quote}`;
    });
    if (after !== before) writeFileSync(file, after);
  }
}
