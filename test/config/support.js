import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadConfig } from 'verbline';

export { echoes } from '../traffic.js';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

export const scratch = mkdtempSync(join(tmpdir(), 'verbline-config-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export function save(content, name = 'ceph.conf') {
  const file = join(scratch, name);
  writeFileSync(file, content);
  return file;
}

/** Loads a file's content as osd.3, with no environment. */
export function load(content, options = {}) {
  return loadConfig({ file: save(content), name: 'osd.3', env: {}, onWarning() {}, ...options });
}

export function failure(promise) {
  return promise.then(
    () => Promise.reject(new Error('expected a rejection')),
    (error) => error,
  );
}

/** Resolves to the exit status and output, whatever the status. */
export function run(file, args, options = {}) {
  return new Promise((resolve) => {
    execFile(file, args, { cwd: root, timeout: 120_000, ...options }, (error, stdout, stderr) =>
      resolve({ status: error ? error.code : 0, stdout, stderr }),
    );
  });
}

export const bin = join(root, 'packages/cli/dist/bin.js');

export function verbline(args, options) {
  return run(process.execPath, [bin, ...args], options);
}

export async function listenAndEcho(transport, options) {
  const listener = await transport.listen(options);
  return listener.on('connection', (connection) => connection.on('error', () => {}).pipe(connection));
}
