import { parseSpecs } from '@verbline/core/backend/parse-settings';
import { transportSpecs } from '@verbline/core/transport/open-backend';
import { checkKeys, checkObject, invalidArgument } from '@verbline/core/util/arguments';
import { VerblineError } from '@verbline/core/util/errors';
import { splitList } from '@verbline/core/util/text';
import type { CommonOptions, MessengerOptions } from './api.js';
import type { CephDialect } from './dialect.js';
import { policyNamed } from './policy.js';
import { messengerSpecs } from './settings.js';
import { checkEntityName, checkEntityType, REQUIRED_FEATURES, SUPPORTED_FEATURES, typeOf } from './wire/entity.js';

const specs = { ...messengerSpecs, ...transportSpecs };
const COMMON_KEYS = ['name', 'settings', 'tls', 'onWarning', ...Object.keys(specs)];

export type Settings = ReturnType<typeof readSettings>;
/** A messenger's options, checked. Each class picks the values that it uses. */
export type Setup = ReturnType<typeof readOptions>;

const DAEMON_MODES = ['ms_cluster_mode', 'ms_service_mode', 'ms_client_mode'] as const;
const MON_MODES = [...DAEMON_MODES, 'ms_mon_cluster_mode', 'ms_mon_service_mode'] as const;

export function readSettings(what: string, options: CommonOptions, ownKeys: readonly string[]) {
  checkKeys(what, options, [...ownKeys, ...COMMON_KEYS]);
  if (options.settings !== undefined) checkObject('settings', options.settings);
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return parseSpecs(specs, { ...options.settings, ...Object.fromEntries(given) });
}

function featureBits(name: string, value: unknown): bigint {
  if (typeof value === 'bigint' && BigInt.asUintN(64, value) === value) return value;
  throw invalidArgument(`features.${name}`, 'a bigint of 64 bits', value);
}

/** Times are in milliseconds, and a timeout of 0 is never. */
export function readOptions(options: MessengerOptions, ceph: CephDialect | undefined) {
  const settings = readSettings("A messenger's options", options, ['policy', 'policies', 'features']);
  const { policy = 'lossless_peer', policies = {}, features = {} } = options;
  const name = checkEntityName(options.name);
  checkObject('policies', policies);
  checkKeys('features', features, ['supported', 'required']);
  for (const type of Object.keys(policies)) checkEntityType('A key of policies', type);
  const fallback = policyNamed(policy);
  const byType = new Map(Object.entries(policies).map(([type, each]) => [type, policyNamed(each)]));
  const required = featureBits('required', features.required ?? 0n) | REQUIRED_FEATURES;
  const supported = featureBits('supported', features.supported ?? SUPPORTED_FEATURES) | required;
  const isPlain = options.tls === undefined && !ceph;
  const type = typeOf(name);
  const modes = type === 'client' ? (['ms_client_mode'] as const) : type === 'mon' ? MON_MODES : DAEMON_MODES;
  if (isPlain) for (const key of modes) checkMode(key, settings[key]);
  return {
    name,
    ceph,
    features: { supported, required },
    policyFor: (peerType = '') => byType.get(peerType) ?? fallback,
    /** This setting is the monitor client's, and so is checked only once a peer turns out to be a mon. */
    checkMonMode: () => isPlain && checkMode('ms_mon_client_mode', options.settings?.ms_mon_client_mode ?? 'crc'),
    maxMessageSize: settings.ms_max_message_size,
    maxStreams: settings.ms_max_streams,
    streamWindow: settings.ms_stream_window_bytes,
    queueBytes: settings.ms_send_queue_bytes,
    replayBytes: settings.ms_replay_buffer_bytes,
    throttleBytes: settings.ms_dispatch_throttle_bytes || Number.POSITIVE_INFINITY,
    overdraftBytes: settings.ms_dispatch_overdraft_bytes,
    requestTimeout: milliseconds(settings.ms_request_timeout),
    readyTimeout: milliseconds(settings.ms_connection_ready_timeout),
    closeTimeout: milliseconds(settings.ms_close_timeout),
    idleTimeout: milliseconds(settings.ms_connection_idle_timeout),
    pathTimeout: milliseconds(settings.ms_path_timeout),
    failbackDelay: milliseconds(settings.ms_failback_delay),
    backoff: [settings.ms_initial_backoff * 1000, settings.ms_max_backoff * 1000] as const,
    failureOdds: settings.ms_inject_socket_failures,
    handshakeDelay: settings.ms_inject_internal_delays * 1000,
    delayedTypes: splitList(settings.ms_inject_delay_type),
    drawDelay: () =>
      Math.random() < settings.ms_inject_delay_probability ? Math.random() * settings.ms_inject_delay_max * 1000 : 0,
  };
}

/** Ceph's daemons would encrypt or refuse to talk under a setting without crc, and so must a messenger. */
function checkMode(key: string, modes: unknown): void {
  if (splitList(String(modes).toLowerCase()).includes('crc')) return;
  const message = `${key} = ${modes} allows only encrypted connections, and this messenger has no \`tls\``;
  throw new VerblineError('ERR_VERBLINE_CONFIG', message, { hint: 'Give it `tls`, or add crc to that setting.' });
}

export function milliseconds(seconds: number): number {
  return Math.ceil(seconds * 1000);
}
