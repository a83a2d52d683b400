// Holds the working tree to the list of what was released. Additions pass; removals and incompatible changes fail.
import { readFileSync } from 'node:fs';
import t from 'tap';
import { loadConfig } from 'verbline';
import { root } from '../../scripts/lib/processes.mjs';
import { documentedNames, entryPointsOf, helpOf, listFile } from './api.js';
import { incompatibleTypes, listTypes } from './types.js';

const released = JSON.parse(readFileSync(listFile, 'utf8'));
const missing = (wanted, present = []) => wanted.filter((name) => !present.includes(name));
const timeout = 120_000;
t.setTimeout(0);

/** These change speed and nothing else, so their defaults follow the measurements. */
const TUNING = /^ms_async_rdma_(max_inline|buffer_size|zero_copy_threshold|polling_us|max_window|queue_depth)$/;

t.test('every export is still there, with a compatible type', { timeout }, async (t) => {
  const { exports, types } = listTypes(root, entryPointsOf(root), released.exports);
  for (const [entry, names] of Object.entries(released.exports)) {
    t.strictSame(missing(names, exports[entry]), [], `the declarations of ${entry}`);
    t.strictSame(missing(released.values[entry], Object.keys(await import(entry))), [], `the values of ${entry}`);
  }
  t.strictSame(incompatibleTypes(released.types, types), []);
});

t.test('every setting keeps its default, and takes what it took', { timeout }, async (t) => {
  const load = (settings) => loadConfig({ file: false, env: {}, settings, onWarning() {} });
  const defaults = await load({});
  t.strictSame(missing([...Object.keys(released.settings), ...released.settingForms], defaults.keys()), []);
  for (const [key, { default: value, takes }] of Object.entries(released.settings)) {
    if (!TUNING.test(key)) t.strictSame(defaults.get(key), value, `the default of ${key}`);
    for (const text of takes) await t.resolves(load({ [key]: text }), `${key} = ${text}`);
  }
});

t.test('every command keeps its flags', { timeout }, async (t) => {
  for (const [command, flags] of Object.entries(released.flags)) {
    t.strictSame(missing(flags, (await helpOf(root, command)).flags), [], command);
  }
});

t.test('every error code, channel and metric keeps its name', async (t) => {
  for (const [kind, names] of Object.entries(documentedNames(root))) {
    t.strictSame(missing(released[kind], names), [], kind);
  }
});

t.test('the comparison of types knows which way each one flows', async (t) => {
  const before = { f: 'out: object', 'f(0)': 'in: O', 'f()': 'out: R', O: 'in: object', R: 'out: object' };
  Object.assign(before, { 'O.a': 'in: number | string', 'R.a': 'out: number | string' });
  const after = (changes) => incompatibleTypes(before, JSON.parse(JSON.stringify({ ...before, ...changes })));
  const additions = { 'f(1)': 'in: O | undefined', 'O.b': 'in: string | undefined', 'R.b': 'out: string' };
  t.strictSame(after({ ...additions, 'O.a': 'in: bigint | number | string', 'R.a': 'out: number' }), []);
  t.strictSame(after({ 'R.a': undefined }), ['R.a is gone']);
  t.strictSame(after({ 'O.a': 'in: number' }), ['O.a no longer takes string']);
  t.strictSame(after({ 'R.a': 'out: number | string | undefined' }), ['R.a may now give undefined']);
  t.strictSame(after({ 'O.b': 'in: string' }), ['O.b is new and required']);
  t.strictSame(after({ 'f(1)': 'in: string' }), ['f(1) is new and required']);
});
