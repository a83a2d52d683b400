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
import { messengerSpecs, words } from './settings.js';
import {
  checkEntityType,
  type EntityName,
  type EntityType,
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
  delayedTypes: string[];
}

type Mode = Extract<keyof Settings, `${string}_mode`>;
const ALL_MODES: Mode[] = ['ms_cluster_mode', 'ms_service_mode', 'ms_client_mode'];
/** The settings that bind a type of messenger, where they are not those. */
const MODES_OF = new Map<EntityType, Mode[]>([
  ['client', ['ms_client_mode']],
  ['mon', [...ALL_MODES, 'ms_mon_cluster_mode', 'ms_mon_service_mode']],
]);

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

function featureBits(name: string, value: unknown): bigint {
  if (typeof value === 'bigint' && BigInt.asUintN(64, value) === value) return value;
  throw invalidArgument(`features.${name}`, 'a bigint of 64 bits', value);
}

export function readOptions(options: MessengerOptions): Setup {
  const settings = readSettings("A messenger's options", options, ['policy', 'policies', 'features']);
  const { policy = 'lossless_peer', policies = {}, features = {} } = options;
  checkObject('policies', policies);
  checkKeys('features', features, ['supported', 'required']);
  const fallback = policyNamed(policy);
  const byType = new Map(
    Object.entries(policies).map(([type, name]) => [checkEntityType('A key of policies', type), policyNamed(name)]),
  );
  const required = featureBits('required', features.required ?? 0n) | REQUIRED_FEATURES;
  const supported = featureBits('supported', features.supported ?? SUPPORTED_FEATURES) | required;
  return {
    name: parseEntityName(options.name),
    settings,
    policyFor: (peerType) => byType.get(peerType ?? '') ?? fallback,
    features: { supported, required },
    delayedTypes: words(settings.ms_inject_delay_type),
  };
}

/** For a messenger without TLS. Ceph's daemons would encrypt or refuse to talk under these settings, and so must it. */
export function checkEncryption({ name, settings }: Setup): void {
  const key = (MODES_OF.get(name.type) ?? ALL_MODES).find((key) => !words(settings[key].toLowerCase()).includes('crc'));
  if (key === undefined) return;
  const message = `${key} = ${settings[key]} allows only encrypted connections, and this messenger has no \`tls\``;
  const hint = `Give it \`tls\`, or allow plain text with the option { ${key}: 'crc' }.`;
  throw new VerblineError('ERR_VERBLINE_CONFIG', message, { hint });
}

export function milliseconds(seconds: number): number {
  return Math.ceil(seconds * 1000);
}
