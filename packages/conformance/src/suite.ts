import type { Backend } from '@verbline/core/backend/backend';
import { invalidArgument } from '@verbline/core/util/arguments';
import { closingCases } from './cases/closing.js';
import { diallingCases, hangingDialCases } from './cases/dialling.js';
import { flowCases } from './cases/flow.js';
import { listeningCases } from './cases/listening.js';
import { allocateCases, onreadCases } from './cases/onread.js';
import { processCases } from './cases/processes.js';
import { ipv6Cases, socketCases } from './cases/socket.js';
import { transferCases } from './cases/transfer.js';
import { transportCases } from './cases/transport.js';
import { type Cases, Fixture } from './fixture.js';
import type { ConformanceOptions } from './options.js';

export interface ConformanceCase {
  /** Such as `'closing: half-close'`. */
  readonly name: string;
  /** Why it cannot run with these options, if it cannot. */
  readonly skip: string | undefined;
  /** Rejects if the backend breaks the rule, and closes what it opened either way. Run one case at a time. */
  run(): Promise<void>;
}

const NO_HANGING_DIAL = 'needs a dial that hangs: set the `module` or the `stall` option';

const groups: [name: string, cases: Cases, skip?: (options: ConformanceOptions) => string | false][] = [
  ['transfer', transferCases],
  ['flow', flowCases],
  ['closing', closingCases],
  ['dialling', diallingCases],
  ['dialling', hangingDialCases, ({ module, stall }) => !module && !stall && NO_HANGING_DIAL],
  ['listening', listeningCases],
  ['socket', socketCases],
  ['socket', ipv6Cases, ({ ipv6Host }) => !ipv6Host && 'needs an IPv6 address: set the `ipv6Host` option'],
  ['onread', onreadCases],
  ['allocate', allocateCases],
  ['transport', transportCases],
  ['processes', processCases, ({ module }) => !module && 'needs a second process: set the `module` option'],
];

/** The cases that every backend must pass, to be handed to any test runner. Opens nothing until one is run. */
export function conformanceCases(backend: Backend, options: ConformanceOptions = {}): ConformanceCase[] {
  if (typeof backend?.create !== 'function') throw invalidArgument('backend', 'a Backend object', backend);
  const cases = groups.flatMap(([group, members, whySkipped]) =>
    Object.entries(members).map(([title, test]) => {
      const skip = whySkipped?.(options) || undefined;
      return { name: `${group}: ${title}`, skip, run: () => new Fixture(backend, options).run(test) };
    }),
  );
  const { only } = options;
  const chosen = only ? cases.filter(({ name }) => name.search(only) >= 0) : cases;
  if (chosen.length === 0) throw invalidArgument('only', 'a pattern that matches the name of a case', only);
  return chosen;
}
