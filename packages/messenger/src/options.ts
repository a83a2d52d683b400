import { VerblineError } from '@verbline/core';
import {
  checkObject,
  invalidArgument,
  nearest,
  parseSpecs,
  transportSpecs,
  type ValuesOf,
} from '@verbline/core/internal';
import type { CommonOptions, MessengerOptions } from './api.js';
import { type Policy, policyNamed } from './policy.js';
import { messengerSpecs } from './settings.js';
import {
  type EntityName,
  type EntityType,
  entityTypeNames,
  parseEntityName,
  REQUIRED_FEATURES,
  SUPPORTED_FEATURES,
} from './wire/entity.js';

const specs = { ...messengerSpecs, ...transportSpecs };

export type Settings = ValuesOf<typeof specs>;

/** A messenger's options, checked. */
export interface Setup {
  name: EntityName;
  settings: Settings;
  policyFor(peerType: EntityType | undefined): Policy;
  features: { supported: bigint; required: bigint };
}

const COMMON_KEYS = ['name', 'settings', 'tls', 'onWarning', ...Object.keys(specs)];

export function checkKeys(what: string, options: object, known: readonly string[]): void {
  checkObject(what, options);
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  const likely = nearest(unknown, known);
  const hint = likely ? `Write ${likely}.` : `Use one of ${known.join(', ')}.`;
  const error = new TypeError(`${what} have no ${JSON.stringify(unknown)}${likely ? `; did you mean ${likely}?` : ''}`);
  throw Object.assign(error, { code: 'ERR_INVALID_ARG_VALUE', hint });
}

export function readSettings(what: string, options: CommonOptions, ownKeys: readonly string[]): Settings {
  checkKeys(what, options, [...ownKeys, ...COMMON_KEYS]);
  if (options.settings !== undefined) checkObject('settings', options.settings);
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return parseSpecs(specs, { ...options.settings, ...Object.fromEntries(given) });
}

export function checkEntityType(name: string, value: unknown): EntityType {
  if (entityTypeNames.includes(value as EntityType)) return value as EntityType;
  throw invalidArgument(name, `one of ${entityTypeNames.join(', ')}`, value);
}

function featureBits(name: string, value: unknown): bigint {
  if (typeof value === 'bigint' && BigInt.asUintN(64, value) === value) return value;
  throw invalidArgument(`features.${name}`, 'a bigint of 64 bits', value);
}

export function readOptions(options: MessengerOptions): Setup {
  const settings = readSettings("A messenger's options", options, ['policy', 'policies', 'features']);
  const { policy = 'lossless_peer', policies = {}, features = {} } = options;
  checkKeys('policies', policies, entityTypeNames);
  checkKeys('features', features, ['supported', 'required']);
  const fallback = policyNamed(policy);
  const byType = new Map(Object.entries(policies).map(([type, name]) => [type, policyNamed(name)]));
  const required = featureBits('required', features.required ?? 0n) | REQUIRED_FEATURES;
  const supported = featureBits('supported', features.supported ?? SUPPORTED_FEATURES) | required;
  const strange = delayedTypes(settings).find((type) => !entityTypeNames.includes(type as EntityType));
  if (strange !== undefined) {
    throw new VerblineError('ERR_VERBLINE_CONFIG', `ms_inject_delay_type names ${strange}, which is no entity type`, {
      hint: `List some of ${entityTypeNames.join(', ')}.`,
    });
  }
  return {
    name: parseEntityName(options.name),
    settings,
    policyFor: (peerType) => byType.get(peerType ?? '') ?? fallback,
    features: { supported, required },
  };
}

export function delayedTypes(settings: Settings): string[] {
  return settings.ms_inject_delay_type.split(/[\s,]+/).filter(Boolean);
}

export function milliseconds(seconds: number): number {
  return Math.ceil(seconds * 1000);
}
