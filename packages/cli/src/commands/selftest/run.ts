import { conformanceCases } from '@verbline/conformance';
import type { Warning } from '@verbline/core/backend/backend';
import type { HostPort } from '@verbline/core/util/address';
import { untilAborted, withDeadline } from '@verbline/core/util/deadline';
import { errorCode, VerblineError } from '@verbline/core/util/errors';
import { listenForEchoes } from '../../shared/echo/server.js';
import { type Check, checks, openTarget } from './checks.js';
import type { Result } from './report.js';
import type { Target } from './targets.js';

export interface RunOptions {
  /** The server of the checks. Without one, they run against this process. */
  peer: HostPort | undefined;
  only?: RegExp;
  /** Seconds for each test. */
  timeout: number;
  onWarning(warning: Warning): void;
}

interface Test {
  name: string;
  skip?: string;
  run(): Promise<unknown>;
}

/** So many failures in a row mean that nothing works, and each further one could take its whole deadline. */
const MAX_FAILURES_IN_A_ROW = 5;

/** The checks and then the conformance suite, which needs both ends on this host. */
export function testsOf(target: Target, options: RunOptions): Test[] {
  const { backend, host, settings } = target;
  const module = new URL('backends.js', import.meta.url);
  const tests: Test[] = [
    ...Object.entries(checks).map(([name, check]) => ({
      name: `card: ${name}`,
      run: () => runCheck(target, check, options),
    })),
    ...conformanceCases(backend, { host, settings, module, quick: true, timeout: options.timeout * 1000 }),
  ];
  return tests.filter(({ name }) => options.only?.test(name) ?? true);
}

export async function* runTests(tests: Test[]): AsyncGenerator<Result> {
  let failuresInARow = 0;
  for (const { name, skip, run } of tests) {
    const reason = failuresInARow >= MAX_FAILURES_IN_A_ROW ? `the ${failuresInARow} tests before it failed` : skip;
    if (reason !== undefined) {
      yield { name, status: 'skipped', detail: reason };
      continue;
    }
    try {
      const detail = await run();
      failuresInARow = 0;
      yield { name, status: 'passed', detail: typeof detail === 'string' ? detail : undefined };
    } catch (error) {
      failuresInARow++;
      const { message, hint } = error as Partial<Warning>;
      yield { name, status: 'failed', detail: [errorCode(error), message, hint].filter(Boolean).join('\n') };
    }
  }
}

async function runCheck(target: Target, check: Check, { peer, timeout, onWarning }: RunOptions): Promise<unknown> {
  await using transport = await openTarget(target, onWarning);
  const server = peer
    ? { host: peer.host, port: peer.port + target.portOffset }
    : (await listenForEchoes(transport, { host: target.host }, true)).addresses();
  const hint = 'See `dmesg` at both ends.';
  const onExpiry = () => new VerblineError('ETIMEDOUT', `No result within ${timeout} s`, { hint });
  return await withDeadline({ timeout: timeout * 1000, onExpiry, signals: [] }, (signal) =>
    untilAborted(check({ transport, target: server, timeout, hint }), signal),
  );
}
