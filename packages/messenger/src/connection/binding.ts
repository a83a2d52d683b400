import { isIP } from 'node:net';
import type { Listener } from '@verbline/core/api/contract';
import { canonicalAddress, isWildcard, withoutBrackets } from '@verbline/core/util/address';
import { checkInteger, checkKeys, invalidArgument } from '@verbline/core/util/arguments';
import { parseAddresses } from '../address.js';
import type { BindOptions } from '../api.js';
import { randomNonce } from '../session/peer.js';
import { type EntityAddress, MAX_ADDRESSES } from '../wire/entity-address.js';

const ADVERTISE = 'an IP address, IP:PORT, or a whole address with IP addresses in it';

/** Listens on each host of `bind`, or else on none. Gives the listeners, and our addresses. */
export async function listenOnAll(options: BindOptions, listen: (host: string | undefined) => Promise<Listener>) {
  checkKeys("bind's options", options, ['host', 'port', 'advertise', 'nonce']);
  const { advertise, nonce: wanted = 0 } = options;
  const hosts = [options.host].flat();
  const nonce = wanted === true ? randomNonce() : checkInteger('nonce', wanted || 0, 0, 2 ** 32 - 1);
  const announced = advertise === undefined ? [] : parseAdvertise(advertise);
  const [given] = announced;
  if (hosts.length === 0) throw invalidArgument('host', 'a host, or an array with at least one', options.host);
  if (hosts.length > 1 && given && !given.backend)
    throw invalidArgument('advertise', 'a whole address, since there are several hosts', advertise);
  const addressesOf = (listener: Listener): EntityAddress[] =>
    listener.addresses().map(({ type, host, port }) => {
      // The members of a list keep their distance from the one port that is given.
      const shift = given?.port ? given.port - listener.address().port : 0;
      return { kind: 'v2', nonce, backend: type, host: given?.host ?? canonicalAddress(host), port: port + shift };
    });
  const listeners: Listener[] = [];
  try {
    for (const host of hosts) listeners.push(await listen(host));
    const addresses = given?.backend
      ? announced.map((address) => ({ ...address, nonce }))
      : listeners.flatMap(addressesOf);
    if (addresses.length > MAX_ADDRESSES)
      throw invalidArgument('host', `few enough for ${MAX_ADDRESSES} addresses over all backends`, options.host);
    if (!addresses.some(({ host }) => isWildcard(host))) return { hosts, listeners, addresses };
    throw invalidArgument('advertise', 'the address that peers should dial, since the host is a wildcard', advertise);
  } catch (error) {
    await Promise.all(listeners.map((listener) => listener.close()));
    throw error;
  }
}

function parseAdvertise(text: string): EntityAddress[] {
  const host = typeof text === 'string' ? withoutBrackets(text) : '';
  if (isIP(host)) return [{ kind: 'v2', nonce: 0, host: canonicalAddress(host), port: 0 }];
  const addresses = String(text).includes(':') ? parseAddresses(text) : [];
  if (addresses.length > 0 && addresses.every((address) => isIP(address.host))) return addresses;
  throw invalidArgument('advertise', ADVERTISE, text);
}
