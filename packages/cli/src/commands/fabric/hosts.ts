// The list of hosts, and which of them this is.
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { readTextFile } from '@verbline/config/internal';
import { resolveHost } from '@verbline/core/transport/resolve';
import { formatAddress, isLoopback } from '@verbline/core/util/address';
import { usageError } from '../../shared/report.js';
import { isOwnAddress, shortName } from '../../shared/this-host.js';

export const MAX_HOSTS = 512;
/** Names that the ranges may make in all, repeats included, and ranges in one name. */
const MAX_EXPANSION = { names: 64 * MAX_HOSTS, ranges: 16 };
/** MPICH writes `node1:8` for 8 processes, and nobody meets on a privileged port. */
const FIRST_PORT = 1024;
const FORM = "Write names or addresses between commas, ranges such as 'node[1-8,12]', or @FILE.";

export interface Host {
  /** As it is listed. */
  name: string;
  host: string;
  /** Where it takes the coordinator's TCP connection. */
  port: number;
}

/** Takes what pdsh, Slurm and MPI do. A host that is listed twice counts once. */
export async function parseHosts(list: string, defaultPort: number): Promise<Host[]> {
  const text = list.startsWith('@') ? hostsInFile(readTextFile(list.slice(1)).text) : list;
  const hosts = new Map<string, Host>();
  let expanded = 0;
  for (const word of new Set(text.toLowerCase().match(/(?:\[[^[\]]*\]|[^\s,;"'])+/g))) {
    for (const name of expandRanges(word)) {
      const host = toHost(name, defaultPort);
      if (hosts.set(host.name, host).size > MAX_HOSTS || ++expanded > MAX_EXPANSION.names) throw tooMany();
    }
  }
  if (hosts.size < 2) throw usageError('--hosts must name two hosts at least', FORM);
  return [...hosts.values()];
}

/** Leaves out comments, and what schedulers write beside a name: `slots=8`, `*8`, or a count and further columns. */
function hostsInFile(text: string): string {
  const lines = text.split(/[\r\n]+/).map((line) => {
    const words = (line.replace(/#.*/, '').match(/\S+/g) ?? []).map((word) =>
      word.replace(/^NodeName=|^[\w.-]+@|\*\d+$/gi, ''),
    );
    const [first = '', second = ''] = words;
    if (isIP(first) && /^[a-z][\w.-]*$/i.test(second)) {
      throw usageError(`"${first} ${second}" may be one host or two`, `List ${first} or its name, one to a line.`);
    }
    const end = words.findIndex((word, index) => /^(\d+$|[\w-]+=)/.test(word) || words[index + 1] === '=');
    return end < 0 || /^\d+$/.test(first) ? words.join(' ') : words.slice(0, end).join(' ');
  });
  return lines.join('\n').replace(/:ifhn=\S*|^DEFAULT$/gim, '');
}

/** Each range is counted before it is expanded. */
function expandRanges(word: string): string[] {
  const [start = '', ...parts] = word.split(/\[([\d,\s-]+)\]/);
  if (parts.length > 2 * MAX_EXPANSION.ranges) throw notAHost(word);
  let names = [start];
  for (let at = 0; at < parts.length; at += 2) {
    const numbers = new Set<string>();
    for (const range of new Set(parts[at]?.split(','))) {
      const [, first = '', last = first] = /^(\d{1,9})(?:-(\d{1,9}))?$/.exec(range.trim()) ?? [];
      if (first === '' || +last < +first) throw notAHost(word);
      if (names.length * (numbers.size + +last - +first + 1) > 2 * MAX_HOSTS) throw tooMany();
      for (let number = +first; number <= +last; number++) numbers.add(String(number).padStart(first.length, '0'));
    }
    names = names.flatMap((name) => [...numbers].map((number) => `${name}${number}${parts[at + 1]}`));
  }
  return names;
}

function toHost(name: string, defaultPort: number): Host {
  if (isIP(name)) return { name, host: name, port: defaultPort };
  const [, bracketed, plain = '', digits] = /^(?:\[(.+)\]|(\w[\w.-]{0,252}))(?::(\d{1,5}))?$/.exec(name) ?? [];
  const [host, port] = [bracketed ?? plain, Number(digits ?? defaultPort)];
  const isHost = isIP(host) || (bracketed === undefined && /[a-z]/.test(host));
  if (!isHost || port < 1 || port > 65535) throw notAHost(name);
  return digits && port < FIRST_PORT ? { name: host, host, port: defaultPort } : { name, host, port };
}

function notAHost(word: string): Error {
  return usageError(`"${word.slice(0, 200)}" in --hosts is not a host`, FORM);
}

function tooMany(): Error {
  return usageError(`--hosts names more than the limit of ${MAX_HOSTS} hosts`, 'Check the fabric in parts.');
}

/** Empty for a name that does not resolve, as a pod's does not until it has started. */
export function addressesOf({ host }: Host): Promise<string[]> {
  return resolveHost(host).catch(() => []);
}

/** This host's position in the list: by `--self`, else by its host name, its first label, or its addresses. */
export async function findSelf(hosts: Host[], given: string | undefined): Promise<number> {
  const own = hostname().toLowerCase();
  const isHere = async (each: Host): Promise<boolean> =>
    (await addressesOf(each)).some((address) => isOwnAddress(address) || (isLoopback(address) && !isIP(each.host)));
  const tests: ((each: Host) => unknown)[] =
    given === undefined
      ? [({ host }) => host === own, ({ host }) => !isIP(host) && shortName(host) === shortName(own), isHere]
      : [(each) => [each.name, each.host, formatAddress(each)].includes(given.toLowerCase())];
  let found: number[] = [];
  for (const fits of tests) {
    found = (await Promise.all(hosts.map(fits))).flatMap((isIt, index) => (isIt ? [index] : []));
    if (found.length === 1) return found[0] as number;
  }
  const fault = found.length === 0 ? 'is not in --hosts' : `fits ${found.length} entries of --hosts`;
  throw usageError(`${given ?? `This host, ${own},`} ${fault}`, 'List it once, or give its entry as --self NAME.');
}
