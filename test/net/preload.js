import { fileURLToPath } from 'node:url';
import { node } from '../cli/processes.js';

export const MIB = 2 ** 20;
const cwd = fileURLToPath(new URL('programs', import.meta.url));

/** Runs Node under the preload. `bytes` has what each backend carried, counted at every end in the process. */
export async function preloaded(args, env) {
  const options = { cwd, timeout: 120_000, killSignal: 'SIGKILL' };
  const NODE_OPTIONS = '--import ./report.js --import verbline/register';
  const result = await node(args, { ...options, env: { NODE_OPTIONS, CEPH_CONF: '', ...env } });
  const lines = result.stdout.trim().split('\n');
  return { ...result, bytes: JSON.parse(lines.pop() || '{}'), printed: lines.join('\n') };
}

/** The program has ended well, and this backend alone has carried at least so many MiB. */
export function checkCarried(t, { status, stderr, bytes }, type, mebibytes) {
  t.equal(status, 0, 'the program ends by itself', { stderr });
  t.strictSame(Object.keys(bytes), [type]);
  t.equal(Math.floor(bytes[type] / MIB), mebibytes, `${type} carried it all`);
}

/** A clustered program works with its primary under the preload too, on a given port or on port 0. */
export async function checkPrimary(t, env, host, port) {
  const { printed, stderr } = await preloaded(['primary.cjs', host, port], { ...env, VERBLINE_MS_ROUTES: host });
  t.equal(printed, `true 1 ${env.VERBLINE_MS_TYPE},2 ${env.VERBLINE_MS_TYPE}`, `port ${port}`, { stderr });
}
