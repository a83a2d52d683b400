// The last release, built from the repository's history and kept beside the lab's builds.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execute, succeed } from '../../scripts/lib/processes.mjs';
import { Unavailable } from '../../scripts/lib/system-packages.mjs';
import { cacheFolder } from '../lab/images.mjs';

const commit = '6f6b47524fa99a979dfb1bd41ab365f80b96470a';
export const releaseName = commit.slice(0, 7);
export const releasedFolder = join(cacheFolder, `released-${releaseName}`);

/**
 * @returns {Promise<string>} The folder, which is a built checkout.
 * @throws {Unavailable}
 */
export async function buildRelease() {
  if (existsSync(releasedFolder)) return releasedFolder;
  if ((await execute(['git', 'cat-file', '-e', commit])).status !== 0) {
    throw new Unavailable(`this copy's history lacks the release, ${releaseName}: use a full git clone`);
  }
  if (process.env.LAB_MODE) throw new Error('A guest cannot build the release: first run `npm run setup -- released`');
  console.error(`Building the release, ${releaseName}, from git: about a minute. Kept in ${cacheFolder}`);
  mkdirSync(cacheFolder, { recursive: true });
  const work = mkdtempSync(`${releasedFolder}.work-`);
  const cwd = join(work, 'tree');
  try {
    await succeed(['git', 'archive', '--prefix=tree/', `--output=${join(work, 'tree.tar')}`, commit]);
    await succeed(['tar', '-xf', 'tree.tar'], { cwd: work });
    await succeed([process.execPath, 'scripts/setup.mjs', 'build'], { cwd });
    await succeed([process.execPath, 'native/build.mjs'], { cwd });
    // The rename comes last, so a folder that exists is whole. Another run may have finished first.
    if (!existsSync(releasedFolder)) renameSync(cwd, releasedFolder);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
  return releasedFolder;
}

/** For a test's `skip` option: builds the release, or gives the reason why this copy cannot. CI never skips. */
export async function skipWithoutRelease() {
  try {
    await buildRelease();
    return false;
  } catch (error) {
    if (error instanceof Unavailable && !process.env.CI) return error.message;
    throw error;
  }
}
