export const NETWORKS = ['public', 'cluster'] as const;
export type NetworkName = (typeof NETWORKS)[number];

/** Ceph ignores keys with this prefix, so a shared file can tell the two programs different things. */
export const OWN_PREFIX = 'verbline_';

/** `MS Type` and `ms-type` are `ms_type`. */
export function normalizeKey(key: string): string {
  return key
    .trim()
    .toLowerCase()
    .replace(/[\s_\p{Pd}]+/gu, '_');
}

export function withoutOwnPrefix(key: string): string {
  return key.startsWith(OWN_PREFIX) ? key.slice(OWN_PREFIX.length) : key;
}

/** The form of a setting for one network: `ms_cluster_type` for `ms_type`. */
export function networkKey(key: string, network: NetworkName): string {
  return key.replace(/^(ms_)?/, `$1${network}_`);
}

export function isSecret(key: string): boolean {
  return /(^|_)(key|secret|password|token)$/.test(key);
}
