import { inspect } from 'node:util';
import { readSetting } from '@verbline/core/backend/parse-settings';
import { type SettingSpec, saysAutomatic } from '@verbline/core/backend/setting-spec';
import type { Catalog, Definition } from './catalog.js';
import { expand } from './identity.js';
import { isSecret, withoutOwnPrefix } from './keys.js';
import type { Assignment, Origin } from './origin.js';
import type { Problem } from './problems.js';
import type { Sources } from './sources.js';

export interface Resolved {
  /** As its setting reads it; for an unknown key, as `input`. */
  value: unknown;
  /** As it was written, with metavariables expanded. Undefined for a default. */
  input: unknown;
  origin: Origin;
  /** Unset, with no one value that would act the same. */
  isAutomatic?: boolean;
}

const MAX_VALUE_LENGTH = 16 * 1024;
const MAX_NESTING = 32;
/** Characters that metavariables may add to one value, and to all together. */
const MAX_ADDED = 64 * 1024;
const MAX_ADDED_IN_ALL = 4 * 1024 * 1024;

class ExpansionError extends Error {}

function mayBeAutomatic(definition: Definition | undefined): boolean {
  return (definition?.setting as SettingSpec<unknown> | undefined)?.isAutomatic === true;
}

/** Finds the strongest assignment to each key, expands it and checks it. */
export class Resolver {
  readonly problems: Problem[] = [];
  readonly assigned = new Map<string, Assignment>();
  readonly #catalog: Catalog;
  readonly #variables: Sources['variables'];
  readonly #resolved = new Map<string, Resolved | undefined>();
  readonly #inProgress: string[] = [];
  #addedInAll = 0;

  constructor({ assignments, variables }: Sources, catalog: Catalog) {
    this.#catalog = catalog;
    this.#variables = variables;
    for (const assignment of assignments) this.assigned.set(withoutOwnPrefix(assignment.origin.key), assignment);
    for (const key of new Set([...this.assigned.keys(), ...catalog.keys()])) {
      try {
        this.resolve(key);
      } catch (error) {
        if (!(error instanceof ExpansionError)) throw error;
        const origin = this.assigned.get(key)?.origin ?? { layer: 'default', key };
        const hint = 'Write the value out in full, or take the metavariable away.';
        this.problems.push({ origin, message: `${origin.key}: ${error.message}`, hint });
        for (const failed of this.#inProgress.splice(0)) this.#resolved.set(failed, undefined);
      }
    }
  }

  resolve(key: string): Resolved | undefined {
    if (this.#resolved.has(key)) return this.#resolved.get(key);
    const [assignment, definition] = [this.assigned.get(key), this.#catalog.get(key)];
    if (!assignment && !definition) return undefined;
    if (this.#inProgress.includes(key)) {
      const loop = [...this.#inProgress.slice(this.#inProgress.indexOf(key)), key];
      throw new ExpansionError(`metavariables form a loop: ${loop.map((name) => `$${name}`).join(' -> ')}`);
    }
    if (this.#inProgress.push(key) > MAX_NESTING) {
      throw new ExpansionError(`metavariables are nested more than ${MAX_NESTING} deep`);
    }
    // Ceph writes "as ms_type" as an empty ms_public_type or ms_cluster_type.
    const isSet = assignment && !(assignment.value === '' && /^ms_(public_|cluster_)?type$/.test(key));
    const resolved = isSet ? this.#check(key, assignment, definition) : this.#fallBack(key, definition);
    this.#inProgress.pop();
    this.#resolved.set(key, resolved);
    return resolved;
  }

  #fallBack(key: string, definition: Definition | undefined): Resolved | undefined {
    return definition?.inherits ? this.resolve(definition.inherits) : this.#byDefault(key, definition);
  }

  #byDefault(key: string, definition: Definition | undefined): Resolved {
    const value = this.#expand(definition && readSetting(definition.setting, undefined).value);
    return { value, input: undefined, origin: { layer: 'default', key }, isAutomatic: mayBeAutomatic(definition) };
  }

  #check(key: string, { value: written, origin }: Assignment, definition: Definition | undefined): Resolved {
    let input = isSecret(key) ? written : this.#expand(written);
    if (!definition) return { value: input, input, origin };
    if (mayBeAutomatic(definition) && saysAutomatic(input)) return this.#byDefault(key, definition);
    const isList = Array.isArray(input) && input.every((item) => typeof item === 'string');
    if (isList && readSetting(definition.setting, input).problem !== undefined) input = String(input);
    if (typeof input === 'string' && input.length > MAX_VALUE_LENGTH) {
      this.problems.push({ origin, message: `${origin.key}: the value is longer than the limit of 16 KiB` });
      return { value: undefined, input, origin };
    }
    const { value, problem: message } = readSetting(definition.setting, input);
    const fault = message === undefined ? definition.group.check?.(key, value) : { message };
    if (fault) {
      const shown = isSecret(key) ? '' : ` = ${inspect(input, { maxStringLength: 80, depth: 0, compact: true })}`;
      this.problems.push({ ...fault, origin, message: `${origin.key}${shown}: ${fault.message}` });
    }
    return { value, input, origin };
  }

  #expand(value: unknown): unknown {
    const variables = this.#variables;
    if (typeof value !== 'string' || !variables) return value;
    let added = 0;
    return expand(value, (name) => {
      // A secret is never copied into a value that may be shown.
      const found = variables.get(name) ?? (isSecret(name) ? undefined : this.resolve(name)?.value);
      if (found === undefined) return undefined;
      const text = String(found);
      added += text.length;
      this.#addedInAll += text.length;
      if (added <= MAX_ADDED && this.#addedInAll <= MAX_ADDED_IN_ALL) return text;
      throw new ExpansionError('metavariables expand to more than the limit of 64 KiB for a value and 4 MiB in all');
    });
  }
}
