import { networkInterfaces } from 'node:os';
import t from 'tap';
import { conformanceCases } from 'verbline/conformance';

export const RDMA_ALLOWANCE = 4 * 1024 * 1024;

/** @param {string} netdev */
export function ipv6AddressOf(netdev) {
  return networkInterfaces()[netdev]?.find(({ family, scopeid }) => family === 'IPv6' && !scopeid)?.address;
}

/**
 * Runs the suite under tap. `VERBLINE_CONFORMANCE=quick` takes smaller sizes and counts, an argument is a pattern for
 * the names of the cases to run, and `VERBLINE_CONFORMANCE_TIMEOUT` is each case's limit in seconds.
 *
 * @param {import('verbline/core').Backend} backend
 * @param {import('verbline/conformance').ConformanceOptions} options
 * @param {{ label?: string, omit?: RegExp, after?: () => unknown }} extras `omit` names cases that do not apply.
 */
export function runSuite(backend, options, { label = backend.name, omit, after } = {}) {
  const only = process.argv[2] ? new RegExp(process.argv[2]) : undefined;
  const quick = process.env.VERBLINE_CONFORMANCE === 'quick';
  const timeout = Number(process.env.VERBLINE_CONFORMANCE_TIMEOUT ?? 120) * 1000;
  t.setTimeout(0);
  for (const { name, skip, run } of conformanceCases(backend, { quick, only, timeout, ...options })) {
    if (omit?.test(name)) continue;
    t.test(`${label}: ${name}`, { skip, timeout: 0 }, async (t) => {
      await run().finally(after);
      t.pass('holds');
    });
  }
}
