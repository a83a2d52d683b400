import type { LookupAddress } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import type { Connection, DialOptions } from '../api/contract.js';
import { invalidArgument } from '../util/arguments.js';

/** The addresses of a host without repeats, the two families taking turns, as `net.connect` tries them. */
export async function resolveHost(host: string, { lookup, family, hints }: DialOptions = {}): Promise<string[]> {
  if (isIP(host)) return [host];
  const resolve = lookup ?? ((await import('node:dns')).default.lookup as LookupFunction);
  const found = await new Promise<string | LookupAddress[]>((accept, reject) =>
    resolve(host, { family, hints, all: true }, (error, result) => (error ? reject(error) : accept(result))),
  );
  const addresses = [...new Set(Array.isArray(found) ? found.map(({ address }) => address) : [found])].filter(isIP);
  if (addresses.length === 0) throw invalidArgument(`What lookup gives for ${host}`, 'IP addresses', found);
  const first = addresses.filter((address) => isIP(address) === isIP(addresses[0] as string));
  const second = addresses.filter((address) => !first.includes(address));
  return addresses.flatMap((_, index) => [first[index] ?? [], second[index] ?? []].flat());
}

/**
 * Happy Eyeballs (RFC 8305): starts on the next address when an attempt fails or `delay` milliseconds have passed, and
 * keeps the first connection. If all fail, it reports the failure of the first address.
 */
export function dialFirst(
  hosts: string[],
  delay: number,
  signal: AbortSignal,
  dial: (host: string, signal: AbortSignal) => Promise<Connection>,
): Promise<Connection> {
  signal.throwIfAborted();
  if (hosts.length === 1) return dial(hosts[0] as string, signal);
  const attempts = new Set<AbortController>();
  const failures: unknown[] = [];
  let next = 0;
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    next = hosts.length;
    clearTimeout(timer);
    for (const attempt of attempts) attempt.abort(signal.reason);
  };
  signal.addEventListener('abort', stop);
  return new Promise((resolve, reject) => {
    const start = async (): Promise<void> => {
      const [index, attempt] = [next++, new AbortController()];
      attempts.add(attempt);
      clearTimeout(timer);
      if (next < hosts.length) timer = setTimeout(start, delay);
      try {
        const connection = await dial(hosts[index] as string, attempt.signal).finally(() => attempts.delete(attempt));
        if (attempt.signal.aborted) return void connection.on('error', () => {}).destroy();
        stop();
        resolve(connection);
      } catch (error) {
        attempts.delete(attempt);
        failures[index] = error;
        if (next < hosts.length) void start();
        else if (attempts.size === 0 && !attempt.signal.aborted) reject(failures[0]);
      }
    };
    void start();
  });
}
