// The release's own examples, unchanged, on the working tree.
import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { root } from '../../scripts/lib/processes.mjs';
import { countResults } from '../../scripts/lib/tap-counts.mjs';
import { loopback, node, scratch } from '../cli/processes.js';
import { testExamples, testNetworksOnLoopback } from '../examples/examples.js';
import { releasedFolder, skipWithoutRelease } from './released-build.mjs';

const skip = await skipWithoutRelease();
t.setTimeout(0);

t.test('the released examples', { skip, timeout: 0 }, async (t) => {
  // In a copy, 'verbline' is the working tree.
  const folder = scratch();
  cpSync(join(releasedFolder, 'examples'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  symlinkSync(join(root, 'test/node_modules'), join(folder, 'node_modules'));
  const example = (name) => join(folder, name);

  testExamples(t, loopback, example);
  testNetworksOnLoopback(t, example);

  t.test("the outside backend runs, and passes today's conformance", { timeout: 240_000 }, async (t) => {
    t.has(await node([example('unix-backend/echo.js')]), { status: 0, stdout: 'hello over async+unix\n' });
    const { status, stdout } = await node([example('unix-backend/conformance.test.js')]);
    const { passed, failed } = countResults(stdout, status);
    t.equal(failed, 0, 'no case fails', failed ? { stdout } : {});
    t.ok(passed >= 60, `${passed} cases pass`);
  });
});
