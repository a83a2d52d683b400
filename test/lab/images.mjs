// The guests' kernels: built from recipes/ on first use, and kept outside the checkout.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { packagesFor, refreshPackageLists, requirePackages, Unavailable } from '../../scripts/lib/system-packages.mjs';

export const cacheFolder = resolve(
  process.env.LAB_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'verbline-lab'),
);

const recipeFolder = fileURLToPath(new URL('recipes', import.meta.url));
const recipes = {
  source: { inputs: ['source.sh'], notice: "Fetching Debian's kernel source, a download of 150 MB" },
  qemu: { inputs: ['source.sh', 'qemu.sh', 'qemu-init'], notice: 'Building the QEMU guest: 120 MB more, and a minute' },
  uml: { inputs: ['source.sh', 'uml.sh', 'uml.config'], notice: 'Compiling User-Mode Linux: about six minutes' },
};

// Runs under the image's lock. The rename comes last, so an image that exists is whole.
const buildOnce = `
  [ ! -d "$IMAGE" ] || exit 0
  export OUT=$IMAGE.work/out
  rm -rf "$IMAGE.work" && mkdir -p "$OUT" "$IMAGE.work/build" && cd "$IMAGE.work/build" || exit
  bash -euo pipefail "$RECIPES/$1.sh" >"$IMAGE.log" 2>&1 && mv "$OUT" "$IMAGE"
  status=$?
  rm -rf "$IMAGE.work"
  exit $status`;

/**
 * Where an image is, or will be. The name holds a hash of its recipe, so a changed recipe is built anew.
 * @param {keyof typeof recipes} name
 */
export function imageFolder(name) {
  const hash = createHash('sha256');
  for (const input of recipes[name].inputs) hash.update(readFileSync(join(recipeFolder, input)));
  return join(cacheFolder, `${name}-${hash.digest('hex').slice(0, 12)}`);
}

/** @type {Promise<string> | undefined} */
let fetchedSource;

/** @param {keyof typeof recipes} name */
async function build(name) {
  const image = imageFolder(name);
  if (existsSync(image)) return image;
  refreshPackageLists();
  if (name !== 'source') fetchedSource ??= build('source');
  const source = name === 'source' ? '' : await fetchedSource;
  console.error(`${recipes[name].notice}. Kept in ${cacheFolder}`);
  mkdirSync(cacheFolder, { recursive: true });
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin`, LC_ALL: 'C' };
  const builder = spawn('flock', [`${image}.lock`, 'bash', '-c', buildOnce, 'build', name], {
    env: { ...env, IMAGE: image, SOURCE: source, RECIPES: recipeFolder },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const [status] = await once(builder, 'close');
  if (status === 0) return image;
  const ending = readFileSync(`${image}.log`, 'utf8').split('\n').slice(-20).join('\n');
  throw new Unavailable(`the lab's ${name} recipe failed; ${image}.log ends with:\n${ending}`);
}

/**
 * Installs and builds whatever a kind of guest still lacks.
 * @param {'qemu' | 'uml'} kind
 * @returns {Promise<string>} The folder that holds its kernel.
 * @throws {Unavailable}
 */
export async function prepareImage(kind) {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new Unavailable("the lab runs the host's own programs in an x86-64 Linux guest: run it on x86-64 Debian 12");
  }
  requirePackages([...packagesFor.addon, ...packagesFor[kind]], 'the lab');
  return build(kind);
}
