import { conformanceCases } from '@verbline/conformance';
import { type Connection, VerblineError, type Warning } from '@verbline/core';
import { errorCode, untilAborted } from '@verbline/core/internal';
import type { Address } from '../../shared/endpoint.js';
import { checks, listenForChecks, openTarget } from './checks.js';
import type { Result } from './report.js';
import type { Target } from './targets.js';

export interface RunOptions {
  /** The server of the checks. Without one, they run against this process. */
  peer: Address | undefined;
  only: RegExp | undefined;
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
    ...Object.keys(checks).map((name) => ({ name: `card: ${name}`, run: () => runCheck(target, name, options) })),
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

async function runCheck(target: Target, name: string, { peer, timeout, onWarning }: RunOptions): Promise<unknown> {
  await using transport = await openTarget(target, onWarning);
  const server = peer
    ? { host: peer.host, port: peer.port + target.portOffset }
    : { host: target.host, port: (await listenForChecks(transport, target.host, 0)).address().port };
  const connections: Connection[] = [];
  const dial = async (mode: string): Promise<Connection> => {
    const connection = (await transport.connect(server)).on('error', () => {});
    connections.push(connection);
    connection.write(mode);
    return connection;
  };
  const deadline = new AbortController();
  const late = new VerblineError('ETIMEDOUT', `No result within ${timeout} s`, { hint: 'See `dmesg` at both ends.' });
  const timer = setTimeout(() => deadline.abort(late), timeout * 1000);
  try {
    return await untilAborted((checks[name] as (typeof checks)[string])(dial, transport), deadline.signal);
  } finally {
    clearTimeout(timer);
    for (const connection of connections) connection.destroy();
  }
}
