import { isIP } from 'node:net';
import type { TransportAddress } from '@verbline/core';
import { checkInteger, invalidArgument, isWildcard } from '@verbline/core/internal';
import { parseAddresses } from '../address.js';
import type { BindOptions } from '../api.js';
import { checkKeys } from '../options.js';
import { randomNonce } from '../session/peer.js';
import { canonicalHost, type EntityAddress } from '../wire/entity-address.js';

const ADVERTISE = 'an IP address, IP:PORT, or a whole address with IP addresses in it';

/** Checks the options of `bind`, and gives the function that turns a listener's addresses into ours. */
export function planBinding(options: BindOptions): (bound: TransportAddress[], port: number) => EntityAddress[] {
  checkKeys("bind's options", options, ['host', 'port', 'advertise', 'nonce']);
  const { advertise, nonce: wanted = 0 } = options;
  const nonce = wanted === true ? randomNonce() : checkInteger('nonce', wanted || 0, 0, 2 ** 32 - 1);
  const announced = advertise === undefined ? [] : parseAdvertise(advertise);
  return (bound, port) => {
    const [given] = announced;
    const moved = bound.map(({ type, host, port: own }): EntityAddress => {
      // The members of a list keep their distance from the one port that is given.
      const shift = given?.port ? given.port - port : 0;
      return { kind: 'v2', nonce, backend: type, host: given?.host ?? canonicalHost(host), port: own + shift };
    });
    const addresses = given?.backend ? announced.map((address) => ({ ...address, nonce })) : moved;
    if (!addresses.some(({ host }) => isWildcard(host))) return addresses;
    throw invalidArgument('advertise', 'the address that peers should dial, since the host is a wildcard', advertise);
  };
}

function parseAdvertise(text: string): EntityAddress[] {
  const host = typeof text === 'string' ? text.replace(/^\[([^\]]*)\]$/, '$1') : '';
  if (isIP(host)) return [{ kind: 'v2', nonce: 0, host: canonicalHost(host), port: 0 }];
  const addresses = String(text).includes(':') ? parseAddresses(text) : [];
  if (addresses.length > 0 && addresses.every((address) => isIP(address.host))) return addresses;
  throw invalidArgument('advertise', ADVERTISE, text);
}
