import { parseMsType } from '@verbline/core/internal';
import type { LayeredConfig } from './config.js';
import { entriesFor } from './config-file.js';
import { OWN_PREFIX, withoutOwnPrefix } from './keys.js';

export interface CephDifference {
  line: number;
  /** Absent where Ceph refuses the whole file. */
  key?: string;
  message: string;
  remedy: string;
}

type Diagnostic = Pick<CephDifference, 'message' | 'remedy'>;

/** The options that we share with Ceph, by the text that Ceph takes for them. */
const SHARED_OPTIONS: [keys: RegExp, accepted: RegExp][] = [
  [/^ms_(tcp_nodelay|bind_(ipv4|ipv6|prefer_ipv4|before_connect)|async_rdma_cm|crc_\w+)$/, /^(true|false|[+-]?\d+)$/i],
  [/^(ms_async_rdma_buffer_size|ms_dispatch_throttle_bytes|osd_heartbeat_min_size)$/, /^\+?\d+(B|[KMGTPE][iB]?)?$/],
  [
    /^ms_async_rdma_(port_num|gid_idx|roce_ver|(send|receive)_buffers|receive_queue_len|polling_us|sl|dscp)$/,
    /^[+-]?\d+[KMGTPE]?$/,
  ],
  [
    /^(ms_(tcp_listen_backlog|bind_(port|retry)_\w+|connection_\w+|inject_socket_failures)|osd_heartbeat_(interval|grace))$/,
    /^[+-]?\d+[KMGTPE]?$/,
  ],
  [/^ms_((initial|max)_backoff|inject_(delay_(max|probability)|internal_delays))$/, /^[\d.e+-]+$/i],
  [
    /^(ms_(public_|cluster_)?type|ms_async_rdma_(type|device_name|local_gid)|ms_mon_client_mode|ms_inject_delay_type)$/,
    /^/,
  ],
  [/^((public|cluster)_(network|addr|bind_addr)\w*|mon_\w+|key|keyring|keyfile|auth_\w+)$/, /^/],
];

/** The lines of the configuration's file that apply to its name, and that Ceph would read in another way. */
export function cephDifferences(config: LayeredConfig): CephDifference[] {
  const { file, identity } = config.sources;
  if (file?.format !== 'ini' || !identity) return [];
  const refusals = file.refusedByCeph.map(({ line, message }) => ({
    line,
    message: `Ceph refuses the whole file, because ${message}`,
    remedy: 'Fix this if Ceph reads the same file.',
  }));
  const diagnostics = entriesFor(file, identity).flatMap(({ key, value, line, notAsCeph }) => {
    if (!config.catalog.has(withoutOwnPrefix(key))) return [];
    const diagnostic = notAsCeph ? diagnoseSpelling(notAsCeph) : diagnoseValue(key, value as string, line, config);
    return diagnostic ? [{ line, key: withoutOwnPrefix(key), ...diagnostic }] : [];
  });
  return [...refusals, ...diagnostics].sort((one, other) => one.line - other.line);
}

function diagnoseSpelling(reason: string): Diagnostic {
  return {
    message: `Ceph ${reason}`,
    remedy: 'Write sections and keys in lower case, with underscores and plain quotes.',
  };
}

function diagnoseValue(key: string, text: string, line: number, config: LayeredConfig): Diagnostic | undefined {
  const accepted = SHARED_OPTIONS.find(([keys]) => keys.test(key))?.[1];
  if (!accepted) return { message: `Ceph has no ${key}, and ignores it`, remedy: 'Nothing, if that is meant.' };
  const written = config.origin(key)?.line === line ? config.get(key) : undefined;
  if (!accepted.test(text)) {
    const remedy = written === undefined ? 'Correct or remove the line.' : `Write ${key} = ${written}.`;
    return { message: `Ceph rejects "${text}" for ${key}, and keeps its default`, remedy };
  }
  if (/^ms_(public_|cluster_)?type$/.test(key) && written !== undefined) return diagnoseType(key, text);
  if (key === 'ms_async_rdma_type' && written === 'iwarp' && text !== written) {
    return { message: `Ceph runs InfiniBand or RoCE for "${text}"`, remedy: `Write ${key} = iwarp.` };
  }
  return undefined;
}

/** Ceph looks for words within the text, and takes what it does not know for TCP. */
function diagnoseType(key: string, text: string): Diagnostic | undefined {
  const theirs = text.includes('async') ? (text.includes('rdma') ? 'async+rdma' : 'async+posix') : undefined;
  if (text.includes('$') || theirs === parseMsType(text).join(',')) return undefined;
  return {
    message: theirs ? `Ceph runs ${theirs} for "${text}"` : `Ceph cannot start with "${text}"`,
    remedy: `If Ceph reads this file too, write ${OWN_PREFIX}${key} = ${text}, which it ignores.`,
  };
}
