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
import { rxe, siw } from '../lab/devices.js';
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

/** @returns {Promise<string>} The folder that it was installed into. */
export async function install(t, source, env) {
  const cwd = scratchFolder(t);
  writeFileSync(join(cwd, 'package.json'), '{ "private": true, "type": "module" }');
  await succeed(['npm', 'install', '--prefer-offline', source], { cwd, env });
  return cwd;
}

export const evaluate = (cwd, program) => succeed(['node', '--input-type=module', '--eval', program], { cwd });
export const npx = (...args) => ['npx', '--no', '--offline', '--', 'verbline', ...args];
export const perf = (type, host) => [
  'perf',
  '--json',
  '--ms-type',
  type,
  '--host',
  host,
  '--size',
  '64,1M',
  '--duration',
  '0.2',
];

/** `verbline perf` compares every byte that comes back, so a count of messages is a count of good echoes. */
function checkPerf(t, type, stdout) {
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

/** @param {(args: string[]) => string[]} verbline Gives the command that takes these arguments. */
export async function checkRdma(t, cwd, verbline) {
  for (const [type, host] of [
    ['async+rdma', rxe.host],
    ['async+iwarp', siw.host],
  ]) {
    let stdout = '';
    const onOutput = (bytes, stream) => {
      if (stream === 'stdout') stdout += bytes;
      else t.comment(String(bytes));
    };
    const status = await runInGuest(verbline(perf(type, host)), { mode: 'uml', cwd, seconds: 240, onOutput });
    if (t.equal(status, 0, `${type} runs in the lab`)) checkPerf(t, type, stdout);
  }
}

export async function checkTcp(t, cwd) {
  for (const name of entryPoints) {
    const count = await evaluate(cwd, `console.log(Object.keys(await import('${name}')).length)`);
    t.ok(Number(count) > 0, `${name} imports`);
  }
  checkPerf(t, 'async+posix', await succeed(npx(...perf('async+posix', '127.0.0.1')), { cwd }));
}

async function checkTypes(t, cwd) {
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

function checkContents(t, cwd) {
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

/** Everything that an install with a compiler promises. */
export async function checkWholeInstall(t, cwd) {
  checkContents(t, cwd);
  await checkTcp(t, cwd);
  await checkTypes(t, cwd);
  await checkRdma(t, cwd, (args) => npx(...args));
}
