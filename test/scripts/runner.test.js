import t from 'tap';
import { execute } from '../../scripts/lib/processes.mjs';
import { readResults } from '../../scripts/lib/tap-counts.mjs';

async function countsOf(program) {
  const command = [process.execPath, '--test-reporter=tap', '--input-type=module', '--eval', program];
  const { output, status } = await execute(command, { cwd: new URL('.', import.meta.url) });
  return Object.values(readResults(output, status).counts);
}

t.test('a file counts as [passed, failed, skipped]', async (t) => {
  const tap = `import t from 'tap';`;
  t.same(await countsOf(`${tap} t.pass(); t.pass(); t.fail(); t.pass('x', { skip: 'why' });`), [2, 1, 1]);
  t.same(await countsOf(`${tap} t.test('a', async (t) => { t.pass(); t.fail(); });`), [1, 1, 0], 'within a subtest');
  t.same(await countsOf(`${tap} t.plan(0, 'no device');`), [0, 0, 1], 'skipped as a whole');
  t.same(await countsOf(`import t from 'node:test'; t('a', () => {}); t.skip('b');`), [1, 0, 1], 'under node:test');
  t.same(await countsOf(`throw new Error('early')`), [0, 1, 0], 'a crash fails');
  t.same(await countsOf('0'), [0, 1, 0], 'a file that tests nothing fails');
  t.same(readResults('ok 1\n1..1\n', 139).counts, { passed: 1, failed: 1, skipped: 0 }, 'so does a crash at exit');
});

t.test('a program that never ends is ended', async (t) => {
  const result = await execute([process.execPath, '--eval', 'setInterval(() => {}, 1000)'], { seconds: 0.1 });
  t.match(result, { status: 124, output: /Ran out of time/ });
});

t.test('a mistaken command line runs nothing', async (t) => {
  const runner = (...args) => execute([process.execPath, 'scripts/test.mjs', ...args]);
  t.match(await runner('--suite', 'hots'), { status: 2, output: /no suite "hots"/ });
  t.match(await runner('no-such-file'), { status: 2, output: /Nothing in .* matches no-such-file/ });
});
