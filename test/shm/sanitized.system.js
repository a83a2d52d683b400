// The addon under AddressSanitizer and UBSan, which end the process at the first fault.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import t from 'tap';
import { execute, root } from '../../scripts/lib/processes.mjs';

const addon = join(root, `native/prebuilds/linux-${process.arch}/verbline-shm-sanitized.node`);
const libraries = execFileSync('ldd', [addon], { encoding: 'utf8' });
const runtime = (name) => new RegExp(`=> (\\S*/lib${name}\\.so\\S*)`).exec(libraries)[1];
// The C++ library too, or the sanitizer cannot find the function that throws. Node itself leaks at exit.
const env = {
  VERBLINE_SHM_ADDON: addon,
  VERBLINE_CONFORMANCE: 'quick',
  LD_PRELOAD: `${runtime('asan')} ${runtime('stdc\\+\\+')}`,
  ASAN_OPTIONS: 'detect_leaks=0:quarantine_size_mb=64',
};
const run = (...args) => execute([process.execPath, ...args], { env });
const long = { timeout: 600_000 };
t.setTimeout(0);

t.test('no call crashes it', long, async (t) => {
  const { status, stdout, output } = await run('test/shm/misuse.js');
  if (!t.equal(status, 0, 'the program ends well', { output })) return;
  const { calls, thrown, untried } = JSON.parse(stdout);
  t.ok(thrown > 500 && calls > thrown, `${thrown} of ${calls} calls threw`);
  t.strictSame(untried, []);
});

const cases = process.env.VERBLINE_SCENARIOS === 'full' ? '' : '^(transfer|closing|onread|dialling)';
for (const args of [
  ['test/shm/faulty-peer.test.js'],
  ['test/rma/mapped.test.js'],
  ['test/conformance/shm.test.js', cases],
]) {
  t.test(`${args[0]} passes`, long, async (t) => {
    const { status, output } = await run(...args);
    t.equal(status, 0, 'with no report', { output });
  });
}
