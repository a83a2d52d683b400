// The list of hosts, and which of them this is.
import { isIP } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { readTextFile } from '@verbline/config/internal';
import { formatAddress } from '@verbline/core';
import { escapeText, resolveHost } from '@verbline/core/internal';
import { usageError } from '../../shared/report.js';

export const MAX_HOSTS = 512;
const FORM = "Write names or addresses between commas, ranges such as 'node[1-8,12]', or @FILE.";

export interface Host {
  /** As it is listed. */
  name: string;
  host: string;
  /** Where it takes the coordinator's TCP connection. */
  port: number;
}

/** Takes what pdsh and Slurm do. In a file, `#` begins a comment. A host that is listed twice counts once. */
export async function parseHosts(list: string, defaultPort: number): Promise<Host[]> {
  const text = list.startsWith('@') ? (await readTextFile(list.slice(1))).text.replace(/#.*/g, '') : list;
  const [line, address = ''] = list.startsWith('@') ? findHostsLine(text) : [];
  if (line)
    throw usageError(`"${escapeText(line)}" may be one host or two`, `List ${address} or its name, one to a line.`);
  const names = new Set<string>();
  for (const word of text.match(/(?:\[[^[\]]*\]|[^\s,;"'])+/g) ?? []) {
    for (const name of expandRanges(word)) {
      if (names.add(name.toLowerCase()).size > MAX_HOSTS) {
        throw usageError(`--hosts names more than the limit of ${MAX_HOSTS} hosts`, 'Check the fabric in parts.');
      }
    }
  }
  const hosts = [...names].map((name) => toHost(name, defaultPort));
  if (hosts.length < 2) throw usageError('--hosts must name two hosts at least', FORM);
  return hosts;
}

/** An address and then a name, as in /etc/hosts. */
function findHostsLine(text: string): string[] {
  const lines = [...text.matchAll(/^[ \t]*(\S+)[ \t]+([\w.-]+)/gm)];
  return lines.find(([, first = '', second = '']) => isIP(first) && !isIP(second)) ?? [];
}

function* expandRanges(word: string): Generator<string> {
  const [, before, ranges, after = ''] = /^(.*?)\[([\d,\s-]+)\](.*)$/.exec(word) ?? [];
  if (ranges === undefined) return yield word;
  for (const range of ranges.split(',')) {
    const [, first = '', last = first] = /^(\d{1,9})(?:-(\d{1,9}))?$/.exec(range.trim()) ?? [];
    if (first === '' || Number(last) < Number(first)) throw notAHost(word);
    for (let number = Number(first); number <= Number(last); number++) {
      yield* expandRanges(`${before}${String(number).padStart(first.length, '0')}${after}`);
    }
  }
}

function toHost(name: string, defaultPort: number): Host {
  if (isIP(name)) return { name, host: name, port: defaultPort };
  const [, bracketed, plain = '', digits] = /^(?:\[(.+)\]|(\w[\w.-]{0,252}))(?::(\d{1,5}))?$/.exec(name) ?? [];
  const [host, port] = [bracketed ?? plain, Number(digits ?? defaultPort)];
  const isHost = isIP(host) || (bracketed === undefined && /[a-z]/.test(host));
  if (!isHost || port < 1 || port > 65535) throw notAHost(name);
  return { name, host, port };
}

function notAHost(word: string): Error {
  return usageError(`"${escapeText(word)}" in --hosts is not a host`, FORM);
}

/** Empty for a name that does not resolve, as a pod's does not until it has started. */
export function addressesOf({ host }: Host): Promise<string[]> {
  return resolveHost(host).catch(() => []);
}

/** This host's position in the list: by `--self`, else by its host name, else by its addresses. */
export async function findSelf(hosts: Host[], given: string | undefined): Promise<number> {
  const where = (fits: (host: Host, index: number) => boolean): number[] =>
    hosts.flatMap((host, index) => (fits(host, index) ? [index] : []));
  const short = (name: string): string => name.toLowerCase().split('.', 1)[0] as string;
  const wanted = given?.toLowerCase();
  let found = where((each) =>
    wanted === undefined
      ? !isIP(each.host) && short(each.host) === short(hostname())
      : [each.name, each.host, formatAddress(each)].includes(wanted),
  );
  if (found.length !== 1 && given === undefined) {
    const own = Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address));
    const addresses = await Promise.all(hosts.map(addressesOf));
    found = where((_, index) => own.some((address) => addresses[index]?.includes(address)));
  }
  if (found.length === 1) return found[0] as number;
  const subject = escapeText(given ?? `This host, ${hostname()},`);
  const fault = found.length === 0 ? 'is not in --hosts' : `fits ${found.length} entries of --hosts`;
  throw usageError(`${subject} ${fault}`, 'List it once, or give its entry as --self NAME.');
}
