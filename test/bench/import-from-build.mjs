import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/**
 * Imports an entry point, such as `verbline/messenger`, from the built checkout in `folder`.
 * @param {string} folder
 * @param {string} entry
 */
export function importFromBuild(folder, entry) {
  return import(pathToFileURL(createRequire(join(folder, 'package.json')).resolve(entry)));
}
