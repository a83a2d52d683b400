import type { Backend } from '@verbline/core/backend/backend';
import { invalidArgument } from '@verbline/core/util/arguments';
import { closingCases } from './cases/closing.js';
import { diallingCases } from './cases/dialling.js';
import { flowCases } from './cases/flow.js';
import { listeningCases } from './cases/listening.js';
import { allocateCases, onreadCases } from './cases/onread.js';
import { processCases } from './cases/processes.js';
import { socketCases } from './cases/socket.js';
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

const groups: Record<string, Cases> = {
  transfer: transferCases,
  flow: flowCases,
  closing: closingCases,
  dialling: diallingCases,
  listening: listeningCases,
  socket: socketCases,
  onread: onreadCases,
  allocate: allocateCases,
  transport: transportCases,
  processes: processCases,
};

/** The cases that every backend must pass, to be handed to any test runner. Opens nothing until one is run. */
export function conformanceCases(backend: Backend, options: ConformanceOptions = {}): ConformanceCase[] {
  if (typeof backend?.create !== 'function') throw invalidArgument('backend', 'a Backend object', backend);
  const cases = Object.entries(groups).flatMap(([group, members]) =>
    Object.entries(members).map(([title, definition]): ConformanceCase => {
      const { skip, test } = typeof definition === 'function' ? { skip: undefined, test: definition } : definition;
      return { name: `${group}: ${title}`, skip: skip?.(options), run: () => new Fixture(backend, options).run(test) };
    }),
  );
  const { only } = options;
  const chosen = only ? cases.filter(({ name }) => name.search(only) >= 0) : cases;
  if (chosen.length === 0) throw invalidArgument('only', 'a pattern that matches the name of a case', only);
  return chosen;
}
