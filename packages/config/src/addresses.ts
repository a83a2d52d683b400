import { isIP, isIPv6 } from 'node:net';
import { splitList } from '@verbline/core/util/text';

/** An address as Ceph writes it: `[v1:|v2:|any:]host[:port][/nonce]`. */
export interface CephAddress {
  protocol: 'v1' | 'v2' | undefined;
  /** An IP address, or in `mon_host` a name. */
  host: string;
  port: number | undefined;
}

export interface MonitorAddress {
  protocol: 'v1' | 'v2';
  /** An IP address or a host name. */
  host: string;
  port: number;
}

export const MONITOR_PORTS = { v2: 3300, v1: 6789 } as const;

function isHostName(host: string): boolean {
  return /^\w[\w.-]{0,252}$/.test(host) && !/^[\d.]+$/.test(host);
}

function parseCephAddress(text: string): CephAddress | undefined {
  const [, prefix, rest = ''] = /^(?:(v1|v2|any):)?([^/]*)(?:\/\d+)?$/i.exec(text) ?? [];
  const protocol = (['v1', 'v2'] as const).find((name) => name === prefix?.toLowerCase());
  if (isIPv6(rest)) return { protocol, host: rest, port: undefined };
  const [, bracketed, plain = '', digits] = /^(?:\[([^\]]+)\]|([^:]+))(?::(\d{1,5}))?$/.exec(rest) ?? [];
  const port = Number(digits ?? 0);
  const valid = bracketed === undefined ? isIP(plain) || isHostName(plain) : isIPv6(bracketed);
  return valid && port <= 65535 ? { protocol, host: bracketed ?? plain, port: port || undefined } : undefined;
}

/** The entries of a list, each one address or a bracketed vector of them; undefined if any is malformed. */
export function parseAddressVectors(text: string): CephAddress[][] | undefined {
  const entries: string[][] = [];
  let depth = 0;
  for (const word of splitList(text.replaceAll('][', '] ['))) {
    if (depth === 0) entries.push([]);
    entries.at(-1)?.push(word);
    depth += word.split('[').length - word.split(']').length;
  }
  const vectors = entries.map((words) => {
    const entry = words.join(',');
    const single = parseCephAddress(entry);
    return single ? [single] : splitList(/^\[(.*)\]$/.exec(entry)?.[1] ?? '').map(parseCephAddress);
  });
  const valid = vectors.every((vector) => vector.length > 0 && !vector.includes(undefined));
  return valid ? (vectors as CephAddress[][]) : undefined;
}

/** One array for each monitor in a `mon_host`, with ports and protocols filled in; undefined if it is malformed. */
export function parseMonHost(text: string): MonitorAddress[][] | undefined {
  return parseAddressVectors(text)?.map((vector) => vector.flatMap(withMonitorDefaults));
}

function withMonitorDefaults({ protocol, host, port }: CephAddress): MonitorAddress[] {
  const both = ['v2', 'v1'] as const;
  const known = protocol ?? both.find((name) => MONITOR_PORTS[name] === port);
  return (known ? [known] : both).map((name) => ({ protocol: name, host, port: port ?? MONITOR_PORTS[name] }));
}
