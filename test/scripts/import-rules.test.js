import t from 'tap';
import { findUpwardImports, layers } from '../../scripts/lib/import-graph.mjs';
import { objectionTo } from '../../scripts/lib/import-rules.mjs';
import { execute } from '../../scripts/lib/processes.mjs';

const objection = (owner, specifier) =>
  objectionTo(`packages/${owner}/src/a/b.ts`, specifier, ['zod', '@node-rs/crc32']);

t.test('imports that point down are allowed', async (t) => {
  const fine = ['@verbline/core', '@verbline/core/util/text', 'node:net', 'zod/mini', '@node-rs/crc32', '../c.js'];
  for (const specifier of fine) t.equal(objection('messenger', specifier), undefined, specifier);
  t.equal(objection('verbs', '@verbline/native'), undefined);
});

t.test('the others are refused, with the rule', async (t) => {
  t.equal(objection('messenger', '@verbline/posix'), 'messenger may import core');
  t.equal(objection('core', '@verbline/config'), 'core may import no other package');
  t.equal(objection('rdma', '@verbline/native'), 'rdma may import core, verbs');
  t.match(objection('http', '../../../posix/src/index.js'), /by its @verbline\/ name/);
  t.match(objection('conformance', 'tap'), /tap is not among/);
  t.match(objection('unlisted', 'node:net'), /unlisted has no entry/);
});

/** Runs the check on a checkout that has only these files of the messenger. */
function check(t, files) {
  const src = {};
  for (const [path, text] of Object.entries(files)) {
    const [first, second] = path.split('/');
    src[first] = second ? { ...src[first], [second]: text } : text;
  }
  const checkout = t.testdir({ 'package.json': '{ "dependencies": {} }', packages: { messenger: { src } } });
  return execute([process.execPath, 'scripts/check-imports.mjs', checkout]);
}

t.test('circles are refused, also through type imports and lazy loads', async (t) => {
  const files = {
    'a.ts': "import type { B } from './b.js';",
    'b.ts': "export const load = () => import('./c.js');",
    'c.ts': "export type A = import('./a.js').A;",
  };
  t.match(await check(t, files), { status: 1, output: /circle of imports: a.ts -> b.ts -> c.ts -> a.ts\n$/ });
});

t.test('folders import only downwards, also through a file that is not listed', async (t) => {
  const { status, output } = await check(t, {
    'rpc/a.ts': "import './b.js'; import '../session/c.js'; import '../wire/e.js'; import '../connection/d.js';",
    'rpc/b.ts': '',
    'session/c.ts': '',
    'connection/d.ts': '',
    'wire/e.ts': "import '../errors.js';",
    'errors.ts': "export type { C } from './session/c.js';",
  });
  t.equal(status, 1);
  t.strictSame(output.match(/(?<=src: ).*(?= breaks)/g).sort(), [
    'rpc/a.ts -> connection/d.ts',
    'wire/e.ts -> errors.ts -> session/c.ts',
  ]);
});

t.test('the entries of a starred folder do not import each other', async (t) => {
  const graph = new Map([['commands/a/x.ts', ['commands/a/y.ts', 'shared/z.ts', 'commands/b/x.ts']]]);
  t.strictSame(findUpwardImports(graph, layers.cli), [['commands/a/x.ts', 'commands/b/x.ts']]);
});
