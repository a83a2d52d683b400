// What a program can rely on: exports, their types, settings, flags, and the names in errors and diagnostics.
// At a release, `node test/release/api.js FOLDER` records it from that built checkout.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { succeed } from '../../scripts/lib/processes.mjs';
import { importFromBuild } from './import-from-build.mjs';
import { listTypes } from './types.js';

export const listFile = new URL('released-api.json', import.meta.url);

const read = (...path) => readFileSync(join(...path), 'utf8');
const found = (text, pattern) => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))].sort();

/** @returns {Record<string, string>} The compiled file of each entry point, such as `verbline/core`. */
export function entryPointsOf(folder) {
  const entries = Object.entries(JSON.parse(read(folder, 'package.json')).exports);
  const modules = entries.filter(([, file]) => typeof file === 'string' && file.endsWith('.js'));
  return Object.fromEntries(modules.map(([subpath, file]) => [posix.join('verbline', subpath), file]));
}

/** The flags that `verbline COMMAND --help` shows, each with `<>` if it needs a value or `[]` if it may have one. */
export async function helpOf(folder, command) {
  const bin = JSON.parse(read(folder, 'package.json')).bin.verbline;
  const help = await succeed([process.execPath, join(folder, bin), ...command.split(' ').slice(1), '--help']);
  const options = [...help.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)(?: ([<[]))?/gm)];
  const flags = options.flatMap(([, short, long, bracket]) =>
    [short, long].filter(Boolean).map((flag) => flag + ({ '<': ' <>', '[': ' []' }[bracket] ?? '')),
  );
  const subcommands = found(/^Commands:\n(.*?)(\n\n|$(?!\n))/ms.exec(help)?.[1] ?? '', /^ {2}(?!help)([a-z]+)/gm);
  return { flags, subcommands };
}

async function flagsOf(folder, command = 'verbline') {
  const { flags, subcommands } = await helpOf(folder, command);
  const all = { [command]: flags };
  for (const name of subcommands) Object.assign(all, await flagsOf(folder, `${command} ${name}`));
  return all;
}

/** Codes, channels and metrics. The tests in test/docs/ hold the manual's lists of them to the source. */
export function documentedNames(folder) {
  const pages = readdirSync(join(folder, 'docs')).filter((name) => name.endsWith('.md'));
  const manual = pages.map((page) => read(folder, 'docs', page)).join('\n');
  return {
    codes: found(found(manual, /^\| (`(?:E|ABORT_|VERBLINE_).*?) \| .+ \| .+ \|$/gm).join(), /`(\w+)`/g),
    channels: found(manual, /^\| `(verbline:[\w:-]+)`/gm),
    metrics: found(manual, /`(verbline_\w+)`/g),
  };
}

/** Each setting's default, and the values at the edges of what the manual allows. */
async function settingsOf(folder) {
  const { loadConfig } = await importFromBuild(folder, 'verbline');
  const load = (settings) => loadConfig({ file: false, env: {}, settings, onWarning() {} });
  const config = await load({});
  const rows = [...read(folder, 'docs/configuration.md').matchAll(/^\| `(\w+)` +\|[^|]+\| ([^|]+?) +\|/gm)];
  const edges = (allowed) => {
    if (allowed === 'true or false') return ['true', 'false'];
    return /^one of (.*)/.exec(allowed)?.[1].split(', ') ?? /from (.+?) (?:up|to (.+))$/.exec(allowed)?.slice(1) ?? [];
  };
  const allowed = new Map();
  for (const [, key, text] of rows) {
    // The manual rounds sizes, so an edge may lie just outside.
    const tried = edges(text).map((edge) =>
      load({ [key]: edge }).then(
        () => edge,
        () => undefined,
      ),
    );
    allowed.set(key, (await Promise.all(tried)).filter(Boolean));
  }
  const plainKeys = config.keys().filter((key) => allowed.has(key));
  return {
    settings: Object.fromEntries(plainKeys.map((key) => [key, { default: config.get(key), takes: allowed.get(key) }])),
    settingForms: config.keys().filter((key) => !allowed.has(key)),
  };
}

async function record(folder) {
  const entryPoints = entryPointsOf(folder);
  const values = {};
  for (const entry of Object.keys(entryPoints)) values[entry] = Object.keys(await importFromBuild(folder, entry));
  const names = documentedNames(folder);
  return {
    values,
    ...names,
    flags: await flagsOf(folder),
    ...(await settingsOf(folder)),
    ...listTypes(folder, entryPoints),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeFileSync(listFile, `${JSON.stringify(await record(process.argv[2]))}\n`);
}
