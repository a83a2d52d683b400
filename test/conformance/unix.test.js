import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import t from 'tap';
import { unix } from '../../examples/unix-backend/backend.js';
import { runSuite } from './run-suite.js';

const inExample = (file) => new URL(`../../examples/unix-backend/${file}`, import.meta.url);

t.test('the outside backend is chosen by its configuration file', async (t) => {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [fileURLToPath(inExample('echo.js'))]);
  t.same([stdout, stderr], ['hello over async+unix\n', '']);
});

// The example's own test file runs the same cases under node:test.
const settings = { ms_async_unix_namespace: `test-${process.pid}` };
runSuite(unix, { settings, module: inExample('backend.js'), ipv6Host: '::1' });
