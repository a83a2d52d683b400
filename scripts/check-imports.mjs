// Holds every import in packages/*/src to lib/import-rules.mjs.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import typescript from 'typescript';
import { objectionTo } from './lib/import-rules.mjs';
import { root } from './lib/processes.mjs';

const read = (file) => readFileSync(join(root, file), 'utf8');
const installed = Object.keys(JSON.parse(read('package.json')).dependencies);

for (const name of readdirSync(join(root, 'packages'))) {
  for (const entry of readdirSync(join(root, 'packages', name, 'src'), { recursive: true })) {
    if (!/\.[cm]?ts$/.test(entry)) continue;
    const file = `packages/${name}/src/${entry.replaceAll('\\', '/')}`;
    for (const { fileName: specifier } of typescript.preProcessFile(read(file), true, true).importedFiles) {
      const objection = objectionTo(file, specifier, installed);
      if (!objection) continue;
      console.error(`${file} imports ${specifier}, but ${objection}.`);
      process.exitCode = 1;
    }
  }
}
