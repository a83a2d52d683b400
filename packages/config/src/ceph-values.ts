// The values that Ceph's own programs take from the same sources.
import { entriesFor } from './config-file.js';
import { expand } from './identity.js';
import { type Assignment, formatOrigin } from './origin.js';
import type { Sources } from './sources.js';

const BOOLEAN = /^(true|false|[+-]?\d+)$/i;
const SIZE = /^\+?\d+(B|[KMGTPE][iB]?)?$/;
const INTEGER = /^[+-]?\d+[KMGTPE]?$/;
const FLOAT = /^[\d.e+-]+$/i;
const TEXT = /^/;

/** Ceph's options, by the text that it takes for them. */
const SYNTAX: [keys: RegExp, accepted: RegExp][] = [
  [
    /^ms_(tcp_nodelay|bind_(ipv4|ipv6|prefer_ipv4|before_connect|msgr[12])|async_rdma_(cm|support_srq)|crc_\w+)$/,
    BOOLEAN,
  ],
  [/^(ms_async_rdma_buffer_size|ms_dispatch_throttle_bytes|osd_heartbeat_min_size)$/, SIZE],
  [/^ms_async_rdma_(port_num|gid_idx|roce_ver|(send|receive)_buffers|receive_queue_len|polling_us|sl|dscp)$/, INTEGER],
  [/^ms_(tcp_listen_backlog|bind_(port|retry)_\w+|connection_\w+|inject_socket_failures)$/, INTEGER],
  [/^osd_heartbeat_(interval|grace)$/, INTEGER],
  [/^ms_((initial|max)_backoff|inject_(delay_(max|probability)|internal_delays))$/, FLOAT],
  [/^ms_((public_|cluster_)?type|async_rdma_(type|device_name|local_gid)|\w+_mode|inject_delay_type)$/, TEXT],
  [/^((public|cluster)_(network|addr|bind_addr)\w*|mon_\w+|monmap|key|keyring|keyfile|auth_\w+)$/, TEXT],
];

/** Undefined for a key that Ceph does not have. */
export function acceptedByCeph(key: string): RegExp | undefined {
  return SYNTAX.find(([keys]) => keys.test(key))?.[1];
}

/** Ceph looks for words within an `ms_type`, and takes what it does not know for TCP. Undefined if it cannot start. */
export function cephTransport(text: string): 'async+rdma' | 'async+dpdk' | 'async+posix' | undefined {
  if (!text.includes('async') && text !== 'random') return undefined;
  if (text.includes('rdma')) return 'async+rdma';
  return text.includes('dpdk') ? 'async+dpdk' : 'async+posix';
}

/** Each reader takes Ceph's default, which also holds where Ceph rejects what is written. */
export class CephValues {
  readonly #assigned = new Map<string, Assignment & { value: string }>();

  constructor({ file, identity, assignments, variables }: Sources) {
    const entries = file && identity ? entriesFor(file, identity).filter(({ notAsCeph }) => !notAsCeph) : [];
    const lines = new Set(entries.map(({ line }) => line));
    for (const { value, origin } of assignments) {
      // What the monitors store comes as a file without lines.
      const isRead =
        (origin.line ? lines.has(origin.line) : origin.file) ||
        origin.layer === 'command line' ||
        origin.variable === 'CEPH_ARGS';
      const text = expand(
        String(value),
        (name) => variables?.get(name) ?? this.#assigned.get(name)?.value.slice(0, 4096),
      );
      if (isRead) this.#assigned.set(origin.key, { value: text, origin });
    }
    for (const [key, { value }] of this.#assigned) if (!acceptedByCeph(key)?.test(value)) this.#assigned.delete(key);
  }

  /** Whether this is the assignment that Ceph goes by. */
  takes({ origin }: Assignment): boolean {
    return this.#assigned.get(origin.key)?.origin === origin;
  }

  has(key: string): boolean {
    return this.text(key) !== '';
  }

  text(key: string): string {
    return this.#assigned.get(key)?.value ?? '';
  }

  boolean(key: string, fallback: boolean): boolean {
    return this.has(key) ? !/^(false|[+-]?0+)$/i.test(this.text(key)) : fallback;
  }

  number(key: string, fallback: number): number {
    if (!this.has(key)) return fallback;
    const power = 'KMGTPE'.indexOf(/[KMGTPE]/.exec(this.text(key))?.[0] ?? '?') + 1;
    return Number.parseInt(this.text(key), 10) * (acceptedByCeph(key) === SIZE ? 1024 : 1000) ** power;
  }

  /** Such as `ceph.conf:12`, for the first of the keys that is set. */
  origin(...keys: string[]): string | undefined {
    const origin = keys.map((key) => this.#assigned.get(key)?.origin).find(Boolean);
    return origin && formatOrigin(origin);
  }
}
