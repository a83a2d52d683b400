import t from 'tap';
import { objectionTo } from '../../scripts/lib/import-rules.mjs';

const judge = (owner, specifier) => objectionTo(`packages/${owner}/src/a/b.ts`, specifier, ['zod', '@node-rs/crc32']);

t.test('imports that point down are allowed', async (t) => {
  const fine = ['@verbline/core', '@verbline/core/internal', 'node:net', 'zod/mini', '@node-rs/crc32', '../c.js'];
  for (const specifier of fine) t.equal(judge('messenger', specifier), undefined, specifier);
  t.equal(judge('verbs', '@verbline/native'), undefined);
});

t.test('the others are refused, with the rule', async (t) => {
  t.equal(judge('messenger', '@verbline/posix'), 'messenger may import core');
  t.equal(judge('core', '@verbline/config'), 'core may import no other package');
  t.equal(judge('rdma', '@verbline/native'), 'rdma may import core, verbs');
  t.match(judge('http', '../../../posix/src/index.js'), /by its @verbline\/ name/);
  t.match(judge('conformance', 'tap'), /tap is not among/);
  t.match(judge('newcomer', 'node:net'), /newcomer has no entry/);
});
