import { execFileSync } from 'node:child_process';
import { RDMA_ALLOWANCE, runSuite } from './run-suite.js';

const IPV6_HOST = '2001:db8::1';
/** Under emulation a second process takes longer to start than ten other cases, so a quick run keeps one such case. */
const SLOW_TO_START = /^processes: (?!a peer killed amid large)|a dial that hangs/;

/**
 * @param {import('verbline/core').Backend} backend
 * @param {{ label: string, host: string, netdev: string, settings?: object, quick?: boolean }} setup
 */
export function runInLab(
  backend,
  { label, host, netdev, settings, quick = process.env.VERBLINE_CONFORMANCE === 'quick' },
) {
  if (!process.env.LAB_MODE) throw new Error(`This runs in the lab: npm run lab -- --uml node ${process.argv[1]}`);
  execFileSync('ip', ['address', 'replace', `${IPV6_HOST}/64`, 'dev', netdev, 'nodad']);
  const module = import.meta.resolve(`verbline/${backend.name.replace('async+', '')}`);
  const options = { host, ipv6Host: IPV6_HOST, module, settings, quick, allowance: RDMA_ALLOWANCE };
  runSuite(backend, options, { label, omit: quick ? SLOW_TO_START : undefined });
}
