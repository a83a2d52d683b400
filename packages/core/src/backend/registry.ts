import { invalidArgument } from '../util/arguments.js';
import { VerblineError } from '../util/errors.js';
import { escapeText, nearest } from '../util/text.js';
import type { Backend } from './backend.js';
import { type KnownBackend, known } from './parse-settings.js';

const BACKEND_NAME = /^async\+[a-z0-9_-]+$/;
const USE_TCP = 'Use async+posix for TCP.';
const ADVICE = new Map([
  ['simple', `Ceph removed its simple messenger. ${USE_TCP}`],
  ['random', `That is a testing mode of Ceph. ${USE_TCP}`],
  ['tcp', USE_TCP],
  ['async+tcp', USE_TCP],
  ['xio', 'Ceph removed its Accelio messenger. Use async+rdma for InfiniBand or RoCE, or async+iwarp.'],
  ['async+dpdk', 'There is no DPDK backend. Use async+posix, or async+rdma or async+iwarp to bypass the kernel.'],
  ...['roce', 'async+roce', 'async+ib', 'async+verbs'].map((name) => [name, 'Use async+rdma.'] as const),
]);

/** The backends that an `ms_type` may name. A later backend replaces an earlier one of the same name. */
export class BackendRegistry {
  readonly outside: readonly Backend[];
  readonly #byName: Map<string, KnownBackend>;

  constructor(outside: readonly Backend[], builtIn: readonly KnownBackend[] = []) {
    this.outside = [...outside];
    this.#byName = new Map(builtIn.map((backend) => [backend.name, backend]));
    for (const backend of outside) {
      const complete = typeof backend?.probe === 'function' && typeof backend.create === 'function';
      if (!complete || !backend.settings?.shape) {
        throw invalidArgument('a backend', 'an object with name, settings (a zod object), probe and create', backend);
      }
      if (!BACKEND_NAME.test(backend.name)) {
        throw invalidArgument("a backend's name", "in lower case and of the form 'async+word'", backend.name);
      }
      this.#byName.set(backend.name, known(backend));
    }
  }

  get backends(): KnownBackend[] {
    return [...this.#byName.values()];
  }

  /** Whether a name is free for an outside backend, and is no slip of the pen for one that is here. */
  couldBeAdded(name: string): boolean {
    return BACKEND_NAME.test(name) && !ADVICE.has(name) && nearest(name, this.#byName.keys()) === undefined;
  }

  get(name: string): KnownBackend {
    const backend = this.#byName.get(name);
    if (backend) return backend;
    const names = [...this.#byName.keys()];
    const guess = nearest(name, names) ?? nearest(`async+${name}`, names);
    const advice = ADVICE.get(name) ?? (guess ? `Did you mean ${guess}?` : 'Use one of these, or pass its backend.');
    throw new VerblineError(
      'ERR_VERBLINE_MS_TYPE',
      `ms_type "${escapeText(name)}" is not known; the backends are ${names.join(', ')}`,
      { hint: advice },
    );
  }
}
