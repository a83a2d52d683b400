// Where the first monitors come from, in Ceph's own order of looking.
import { Resolver } from 'node:dns/promises';
import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { buffer } from 'node:stream/consumers';
import { type LayeredConfig, MONITOR_PORTS, parseAddressVectors, parseMonHost } from '@verbline/config/internal';
import { onAbort } from '@verbline/core/util/deadline';
import { errorCode, VerblineError } from '@verbline/core/util/errors';
import { escapeText } from '@verbline/core/util/text';
import type { Candidate } from './hunter.js';
import { decodeMonmapFile } from './messages.js';

const MAX_MONMAP_BYTES = 1024 * 1024;
const HINT = 'Set mon_host to the addresses of the monitors; `ceph config generate-minimal-conf` prints it.';

export async function findSeeds(config: LayeredConfig, signal: AbortSignal): Promise<Candidate[]> {
  const text = (key: string): string => String(config.get(key));
  const sources = [
    () => fromList(text('mon_host_override')),
    () => fromMonmapFile(text('monmap')),
    () => fromList(text('mon_host')),
    () => fromSections(config),
    () => fromDns(text('mon_dns_srv_name'), config.file, signal),
  ];
  let seeds: Candidate[] = [];
  for (const source of sources) if (seeds.length === 0) seeds = await source();
  return seeds;
}

function fromList(text: string, priority = 0): Candidate[] {
  return (parseMonHost(text) ?? []).map((addresses) => ({ addresses, priority }));
}

async function fromMonmapFile(path: string): Promise<Candidate[]> {
  if (path === '') return [];
  try {
    const { monitors } = decodeMonmapFile(await buffer(createReadStream(path, { end: MAX_MONMAP_BYTES })));
    if (monitors.length === 0) throw new Error('it lists no monitor');
    return monitors;
  } catch (cause) {
    const reason = errorCode(cause) === 'ERR_VERBLINE_PROTOCOL' ? 'it is not a monmap' : (cause as Error).message;
    throw unusable(
      `Cannot use monmap ${path}: ${reason}`,
      'Write it with `ceph mon getmap -o FILE`, or remove the setting.',
      cause,
    );
  }
}

/** `mon addr` in each `[mon.ID]`. The option is older than msgr2, so an address with no prefix is v1. */
function fromSections({ sources: { file } }: LayeredConfig): Candidate[] {
  const entries = new Map(file?.entries.map((entry) => [`${entry.section} ${entry.key}`, entry]));
  const sections = new Set(file?.entries.map(({ section }) => section).filter((section) => /^mon\../.test(section)));
  return [...sections].flatMap((own): Candidate[] => {
    const find = (key: string) => [own, 'mon', 'global'].map((each) => entries.get(`${each} ${key}`)).find(Boolean);
    const entry = find('mon_addr');
    if (!entry) return [];
    const [vector] = parseAddressVectors(String(entry.value).slice(0, 1000)) ?? [];
    const hint = 'Write it like 192.0.2.1:6789 or v2:192.0.2.1:3300.';
    if (!vector) throw unusable(`${file?.path}:${entry.line}: mon_addr is not an address`, hint);
    const addresses = vector.map(({ protocol = 'v1', host, port }) => ({
      protocol,
      host,
      port: port ?? MONITOR_PORTS[protocol],
    }));
    return [{ addresses, priority: Number(find('mon_priority')?.value) || 0 }];
  });
}

function unusable(message: string, hint: string, cause?: unknown): VerblineError {
  return new VerblineError('ERR_VERBLINE_CONFIG', escapeText(message, 2000), { hint, cause });
}

/** `service` is `NAME` or `NAME_DOMAIN`, for the records `_NAME._tcp.DOMAIN`. */
async function fromDns(service: string, file: string | undefined, signal: AbortSignal): Promise<Candidate[]> {
  const resolver = new Resolver({ timeout: 2000, tries: 2 });
  using _watch = { [Symbol.dispose]: onAbort(signal, () => resolver.cancel()) };
  const failures: string[] = [];
  const record = `_${service.replace(/_|$/, '._tcp.')}`.replace(/\.$/, '');
  for (const name of service === '' ? [] : await searchNames(record)) {
    signal.throwIfAborted();
    const records = await resolver.resolveSrv(name).catch((error) => void failures.push(`${name} (${error.code})`));
    const seeds = (records ?? []).flatMap(({ name, port, priority }) => fromList(`${name}:${port}`, priority));
    if (seeds.length > 0) return seeds;
  }
  signal.throwIfAborted();
  const where = file === undefined ? ', and no file was read' : ` in ${file}`;
  const tried = failures.length > 0 ? `. DNS has no SRV record for ${failures.join(', ')}` : '';
  throw unusable(`mon_host is not set${where}${tried}`, HINT);
}

/** The names that the C library's `res_search`, which Ceph calls, would try. Node's resolver has no search list. */
async function searchNames(name: string): Promise<string[]> {
  const resolvConf = await readFile('/etc/resolv.conf', 'utf8').catch(() => '');
  const listed = [...resolvConf.matchAll(/^(?:search|domain)[ \t]+([^#;\n]*)/gm)].at(-1)?.[1];
  const domains = (process.env.LOCALDOMAIN ?? listed ?? hostname().replace(/^[^.]*\.?/, '')).match(/\S+/g) ?? [];
  const qualified = domains.filter((domain) => domain !== '.').map((domain) => `${name}.${domain}`);
  const ndots = Number(/^options.*\bndots:(\d+)/m.exec(resolvConf)?.[1] ?? 1);
  return name.split('.').length > ndots ? [name, ...qualified] : [...qualified, name];
}
