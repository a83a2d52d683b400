/** Where a value comes from. */
export interface Origin {
  layer: 'default' | 'file' | 'environment' | 'command line' | 'code';
  /** The key that holds it, such as `ms_type` for an `ms_cluster_type` that is not set, or `verbline_ms_type`. */
  key: string;
  file?: string;
  line?: number;
  section?: string;
  /** The environment variable. */
  variable?: string;
}

/** One `key = value` of any layer, before it is checked. */
export interface Assignment {
  value: unknown;
  origin: Origin;
}

/** `ceph.conf:12`, `environment (CEPH_ARGS)`, `command line`, `code` or `default`. */
export function formatOrigin({ layer, file, line, variable }: Origin): string {
  if (file !== undefined) return line === undefined ? file : `${file}:${line}`;
  return variable === undefined ? layer : `${layer} (${variable})`;
}
