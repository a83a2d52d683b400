import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { root, succeed } from '../../scripts/lib/processes.mjs';

/**
 * Compiles C, unless the same sources have been compiled with the same flags.
 * @param {string} name The name of the output.
 * @param {string[]} sources Paths from the root, headers included.
 * @param {string[]} flags
 * @returns {Promise<string>} The output's path. It has a folder to itself.
 */
export async function compile(name, sources, flags) {
  const hash = createHash('sha256').update(flags.join());
  for (const source of sources) hash.update(readFileSync(join(root, source)));
  const folder = join(root, 'node_modules/.cache/verbline', hash.digest('hex').slice(0, 12));
  const output = join(folder, name);
  if (existsSync(output)) return output;
  mkdirSync(folder, { recursive: true });
  const [units, fresh] = [sources.filter((source) => source.endsWith('.c')), `${output}.${randomUUID()}`];
  await succeed(['cc', '-O2', '-Wall', '-Wextra', '-Werror', ...units, '-o', fresh, ...flags]);
  renameSync(fresh, output);
  return output;
}
