import type { Warning } from '@verbline/core/backend/backend';
import { AUTOMATIC } from '@verbline/core/backend/setting-spec';
import { invalidArgument } from '@verbline/core/util/arguments';
import type { Catalog } from './catalog.js';
import { emptyFileWarnings } from './config-file.js';
import { NETWORKS, networkKey, normalizeKey, withoutOwnPrefix } from './keys.js';
import type { Origin } from './origin.js';
import { configError } from './problems.js';
import { type Resolved, Resolver } from './resolver.js';
import type { Sources } from './sources.js';
import { unknownKeyWarnings } from './unknown-keys.js';

/** A checked configuration. It never changes. */
export interface Config<Values = Record<string, unknown>> {
  /** Such as `'osd.3'`. */
  readonly name: string;
  readonly cluster: string;
  /** The file that was read, if any. */
  readonly file: string | undefined;
  /** The settings that some layer sets, typed, as a plain object. Defaults and other subsystems' options are left out. */
  readonly settings: Partial<Values> & Record<string, unknown>;
  /** Unknown keys, and options of Ceph that have no effect here. */
  readonly warnings: readonly Warning[];
  /**
   * The effective value, typed. The form for one network gives the plain setting's value where it is not set itself.
   * An option of another subsystem gives its text, and a key that is neither known nor set gives undefined.
   */
  get<Key extends keyof Values & string>(key: Key): Values[Key];
  get(key: string): unknown;
  /** Where `get` found the value. */
  origin(key: string): Origin | undefined;
  /** Every setting that exists, set or not. */
  keys(): string[];
}

export class LayeredConfig implements Config {
  readonly name: string;
  readonly cluster: string;
  readonly file: string | undefined;
  readonly warnings: readonly Warning[];
  readonly #catalog: Catalog;
  readonly #sources: Sources;
  readonly #resolver: Resolver;

  /** Throws one error for all that is wrong. */
  constructor(sources: Sources, catalog: Catalog) {
    const { type = 'client', id = 'admin', cluster = 'ceph' } = sources.identity ?? {};
    this.name = `${type}.${id}`;
    this.cluster = cluster;
    this.file = sources.file?.path;
    this.#sources = sources;
    this.#catalog = catalog;
    this.#resolver = new Resolver(sources, catalog);
    const problems = [...sources.problems, ...this.#resolver.problems];
    if (problems.length > 0) throw configError(problems, sources.file?.advice);
    const unknown = unknownKeyWarnings(this.#resolver.assigned, catalog, this.#prefixesOfUnseenBackends());
    this.warnings = [...emptyFileWarnings(sources.file), ...unknown];
  }

  // Getters, so that logging a configuration shows no secret.
  get sources(): Sources {
    return this.#sources;
  }

  get catalog(): Catalog {
    return this.#catalog;
  }

  get settings(): Record<string, unknown> {
    const unseen = this.#prefixesOfUnseenBackends();
    const keys = [...this.#resolver.assigned.keys()].filter(
      (key) => this.#catalog.has(key) || unseen.some((prefix) => key.startsWith(prefix)),
    );
    // One network may be automatic while the plain setting is set.
    const set = keys.filter((key) => this.printed(key) !== AUTOMATIC || this.#catalog.get(key)?.inherits);
    return Object.fromEntries(set.map((key) => [key, this.printed(key)]));
  }

  get(key: string): unknown {
    return this.resolve(key)?.value;
  }

  /** The value that, if it were set, would change nothing. */
  printed(key: string): unknown {
    return this.resolve(key)?.isAutomatic ? AUTOMATIC : this.get(key);
  }

  origin(key: string): Origin | undefined {
    const origin = this.resolve(key)?.origin;
    return origin && { ...origin };
  }

  keys(): string[] {
    return [...this.#catalog.keys()];
  }

  resolve(key: string): Resolved | undefined {
    if (typeof key !== 'string') throw invalidArgument('key', 'a string', key);
    return this.#resolver.resolve(withoutOwnPrefix(normalizeKey(key)));
  }

  /** `ms_type = async+x` may name a backend that is passed later, and whose `ms_async_x_*` keys are checked then. */
  #prefixesOfUnseenBackends(): string[] {
    const titles = new Set([...this.#catalog.values()].map(({ group }) => group.title));
    const types = ['ms_type', ...NETWORKS.map((network) => networkKey('ms_type', network))];
    const names = types.flatMap((key) => String(this.get(key)).match(/async\+[\w-]+/g) ?? []);
    return names
      .filter((name) => !titles.has(name))
      .map((name) => `ms_${normalizeKey(name.replace('+', '_'))}_`)
      .flatMap((prefix) => [prefix, ...NETWORKS.map((network) => networkKey(prefix, network))]);
  }
}
