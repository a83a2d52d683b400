// A stranger's side of installing: a fresh clone to install from, and an empty folder to install into.
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root, succeed } from '../../scripts/lib/processes.mjs';
import { setUp } from '../../scripts/lib/setup-steps.mjs';
import { rxe } from '../lab/devices.js';
import { runInGuest } from '../lab/guest.mjs';

const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const entryPoints = Object.keys(manifest.exports)
  .filter((subpath) => !subpath.endsWith('.json') && subpath !== './register')
  .map((subpath) => `verbline${subpath.slice(1)}`);

// A stranger has neither our strict build nor what `npm test` puts in the environment.
for (const name of Object.keys(process.env)) {
  if (/^(VERBLINE_|npm_(package|lifecycle|config_local_prefix)|INIT_CWD)/.test(name)) delete process.env[name];
}

export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), 'verbline-install-'));
  t.teardown(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A repository whose one commit is the work tree as it stands. */
export async function freshClone(t) {
  const cwd = scratchFolder(t);
  const files = await succeed(['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of files.split('\0')) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(cwd, file));
  }
  const git = (...args) => succeed(['git', '-c', 'user.name=test', '-c', 'user.email=test@invalid', ...args], { cwd });
  await git('init');
  await git('add', '--all');
  await git('commit', '--no-gpg-sign', '--message=Snapshot');
  return cwd;
}

export const { managers, ...platforms } = await setUp('installers');
export const newestNode = join(await setUp('newest-node'), 'node');
const registry = (await succeed(['npm', 'config', 'get', 'registry'])).trim();

/** Each package manager, and how it is told to add a package. npm 12 needs a newer Node than 20. */
export const tools = {
  'npm 12': { command: [newestNode, join(managers, 'npm/bin/npm-cli.js')], add: ['install', '--prefer-offline'] },
  'pnpm 10': { command: [process.execPath, join(managers, 'pnpm10/bin/pnpm.cjs')], add: ['add', '--prefer-offline'] },
  'pnpm 12': { command: [process.execPath, join(managers, 'pnpm/bin/pnpm.mjs')], add: ['add', '--prefer-offline'] },
  'Yarn 4': { command: [process.execPath, join(managers, '@yarnpkg/cli-dist/bin/yarn.js')], add: ['add'] },
};
// Yarn reads no .npmrc.
Object.assign(process.env, { YARN_NPM_REGISTRY_SERVER: registry, YARN_ENABLE_TELEMETRY: '0' });

export function emptyProject(t) {
  const cwd = scratchFolder(t);
  writeFileSync(join(cwd, 'package.json'), '{ "private": true, "type": "module" }');
  return cwd;
}

export const installedBin = [process.execPath, 'node_modules/verbline/packages/cli/dist/bin.js'];
export const evaluate = (cwd, program, node = [process.execPath]) =>
  succeed([...node, '--input-type=module', '--eval', program], { cwd });
export const npx = ['npx', '--no', '--offline', '--', 'verbline'];
export const perf = (type, ...where) => [
  'perf',
  '--json',
  '--ms-type',
  type,
  '--size=64,1M',
  '--duration=0.05',
  ...where,
];

/** `verbline perf` compares every byte that comes back, so a count of messages is a count of good echoes. */
export function checkPerf(t, type, stdout) {
  const report = JSON.parse(stdout);
  t.equal(report.type, type);
  t.same(
    report.results.map(({ size, messages }) => [size, messages > 0]),
    [
      [64, true],
      [2 ** 20, true],
    ],
    `${type} echoes`,
  );
}

/** @returns {Promise<string>} What it printed, which must come with a status of 0. */
export async function inGuest(t, cwd, command) {
  const printed = { stdout: '', stderr: '' };
  const onOutput = (bytes, stream) => {
    printed[stream] += bytes;
  };
  t.equal(await runInGuest(command, { mode: 'uml', cwd, seconds: 900, onOutput }), 0, 'it runs in the lab', printed);
  return printed.stdout;
}

/** @param {string[]} verbline The installed command. */
export async function checkBackends(t, cwd, verbline, devices = [rxe]) {
  checkPerf(t, 'async+shm', await succeed([...verbline, ...perf('async+shm')], { cwd }));
  for (const { host } of devices) {
    const type = host === rxe.host ? 'async+rdma' : 'async+iwarp';
    checkPerf(t, type, await inGuest(t, cwd, [...verbline, ...perf(type, '--host', host)]));
  }
}

export async function checkTcp(t, cwd) {
  const program = `for (const name of ${JSON.stringify(entryPoints)}) if (Object.keys(await import(name)).length) console.log(name)`;
  t.strictSame((await evaluate(cwd, program)).trim().split('\n'), entryPoints, 'each entry point imports');
  checkPerf(t, 'async+posix', await succeed([...npx, ...perf('async+posix')], { cwd }));
}

export async function checkTypes(t, cwd) {
  const program = `${entryPoints.map((name, index) => `export * as entry${index} from '${name}';`).join('\n')}
    import { once } from 'node:events';
    import { type Connection, createTransport } from 'verbline';
    const transport = await createTransport('async+posix');
    const listener = await transport.listen();
    export const connection: Connection = await transport.connect({ port: listener.address().port });
    await once(listener, 'close');
    // @ts-expect-error: this line would pass if the types had decayed to any
    await transport.connect({ port: 'eighty' });`;
  writeFileSync(join(cwd, 'program.ts'), program);
  mkdirSync(join(cwd, 'node_modules/@types'), { recursive: true });
  symlinkSync(join(root, 'node_modules/@types/node'), join(cwd, 'node_modules/@types/node'));
  const options = ['--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2022', '--types', 'node'];
  const check = succeed(['node', join(root, 'node_modules/typescript/bin/tsc'), ...options, 'program.ts'], { cwd });
  await t.resolves(check, 'the types hold under strict, the libraries checked too');
}

export function checkContents(t, cwd) {
  const files = readdirSync(join(cwd, 'node_modules/verbline'), { recursive: true }).filter(
    (file) => !file.includes('node_modules'),
  );
  const stowaway = /(^|\/)(test|lab|model|scripts)(\/|$)|model-device|\.(test|lab|pair|soak)\.|tsbuildinfo|sanitized/;
  t.same(
    files.filter((file) => stowaway.test(file) && !/^(docs|examples)\//.test(file)),
    [],
    'it holds no tests, model device or lab',
  );
}
