import { isIPv4 } from 'node:net';

/** @param {string} address */
function gidOf(address) {
  if (isIPv4(address)) return Buffer.from([...Array(10).fill(0), 255, 255, ...address.split('.').map(Number)]);
  const [head, tail] = address.split('::').map((part) => (part ? part.split(':') : []));
  const groups = tail ? [...head, ...Array(8 - head.length - tail.length).fill('0'), ...tail] : head;
  return Buffer.from(groups.map((group) => group.padStart(4, '0')).join(''), 'hex');
}

/**
 * A port's table as Linux fills it. On RoCE the link-local entries come first, v1 precedes v2, and there is a hole.
 * @param {string} kind @param {number} serial @param {string} netdev @param {string[]} addresses
 * @returns {import('../../packages/verbs/src/device/provider.js').Gid[]}
 */
export function gidTable(kind, serial, netdev, addresses) {
  const linkLocal = `fe80::2:${serial.toString(16)}`;
  if (kind === 'infiniband') return [{ index: 0, raw: gidOf(linkLocal), roceVersion: undefined, netdev: undefined }];
  if (kind === 'iwarp') return [{ index: 0, raw: gidOf(`200:0:${serial}::`), roceVersion: undefined, netdev }];
  return [linkLocal, ...addresses].flatMap((address, position) =>
    [1, 2].map((roceVersion) => {
      const index = position * 2 + (position > 0 ? 2 : 0) + roceVersion - 1;
      return { index, raw: gidOf(address), roceVersion, netdev };
    }),
  );
}
