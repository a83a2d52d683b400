// Every js and ts block of the manual is a whole ES module, which is type-checked and run. Words after the language:
//   lab        runs in the lab, and not on the host
//   no-run     is only type-checked
//   file=NAME  is saved under that name beside the page's other blocks, and not run; any language may have it
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { node, scratch } from '../cli/processes.js';

export const root = fileURLToPath(new URL('../..', import.meta.url));

const FENCE = /^( *)```(\w*)([^\n]*)\n([\s\S]*?)^\1```$/gm;
const EXTENSIONS = { js: 'js', javascript: 'js', mjs: 'js', ts: 'ts', typescript: 'ts' };
const RUN_TIMEOUT_MS = 120_000;

export function pages() {
  const inFolder = (folder) =>
    readdirSync(join(root, folder), { recursive: folder !== '' }).map((name) => join(folder, name));
  return [...inFolder(''), ...inFolder('docs')].filter((name) => name === 'README.md' || /^docs\/.*\.md$/.test(name));
}

/** Writes each page's blocks into a folder of its own, in which the tests' packages can be imported. */
export function extractBlocks(edit = (text) => text) {
  const top = scratch();
  writeFileSync(join(top, 'package.json'), '{ "type": "module" }');
  symlinkSync(join(root, 'test/node_modules'), join(top, 'node_modules'));
  return pages().flatMap((page) => {
    const text = edit(readFileSync(join(root, page), 'utf8'));
    return [...text.matchAll(FENCE)].flatMap((match) => {
      const [, indent, language, info, indented] = match;
      const words = info.trim().split(/\s+/);
      const saved = words.find((word) => word.startsWith('file='))?.slice(5);
      const extension = EXTENSIONS[language];
      if (!extension && !saved) return [];
      const line = text.slice(0, match.index).split('\n').length;
      const file = join(top, page, saved ?? `line-${line}.${extension}`);
      const code = indented.replace(new RegExp(`^${indent}`, 'gm'), '');
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, code);
      const where = saved || words.includes('no-run') ? 'nowhere' : words.includes('lab') ? 'lab' : 'host';
      return extension ? [{ name: `${page}:${line}`, file, code, where }] : [];
    });
  });
}

export async function runBlocks(t, blocks, where) {
  for (const { file, code } of blocks.filter((block) => block.file.endsWith('.ts'))) {
    const { default: ts } = await import('typescript');
    const compilerOptions = { target: 'ES2022', module: 'ES2022' };
    writeFileSync(file.replace(/ts$/, 'js'), ts.transpileModule(code, { compilerOptions }).outputText);
  }
  for (const { name, file, code } of blocks.filter((block) => block.where === where)) {
    if (where === 'host' && /\b(?!127\.)\d+\.\d+\.\d+\.\d+\b/.test(code.replace(/\/\/ .*/g, ''))) {
      t.fail(`${name} names an address other than loopback, so it must be marked lab or no-run`);
      continue;
    }
    const options = { cwd: dirname(file), timeout: RUN_TIMEOUT_MS, killSignal: 'SIGKILL' };
    const { status, stderr } = await node([file.replace(/ts$/, 'js')], options);
    t.equal(status, 0, `${name} runs, and exits by itself`, status === 0 ? {} : { stderr });
  }
}
