import { randomBytes } from 'node:crypto';
import { exposeRegion, openRegion } from 'verbline/rma';
import { Call, Part } from '../../packages/rma/dist/peer/call.js';
import { Link } from '../../packages/rma/dist/peer/link.js';
import { decodeToken } from '../../packages/rma/dist/token.js';
import { encodeHello } from '../../packages/rma/dist/wire.js';
import { failureOf, KiB, MiB, transportFor } from '../traffic.js';

export { failureOf, KiB, MiB, transportFor };

/**
 * @typedef {object} Setup
 * @property {string} name
 * @property {string} type What `remote.type` must be.
 * @property {string} [host]
 * @property {(settings?: object) => Promise<import('verbline').Transport>} create
 * @property {() => () => void} [stall] Holds back all traffic until the function that it returns is called.
 */

export const isAll = (bytes, value) => Buffer.alloc(bytes.length, value).equals(bytes);

/** A region of random bytes, and a peer that has opened it. @param {Setup} setup */
export async function exposeAndOpen(t, setup, { size = 64 * KiB, access = 'read-write', settings } = {}) {
  const [owner, peer] = [await transportFor(t, setup, settings), await transportFor(t, setup, settings)];
  const region = await exposeRegion(owner, { size, access, host: setup.host });
  region.buffer.fill(randomBytes(4099));
  return { owner, peer, region, remote: await openRegion(peer, region.token) };
}

/** A peer that has the token, and makes none of the checks that `openRegion` would. `call` gives an error or nothing. */
export async function uncheckedPeer(transport, token) {
  const { secret, paths } = decodeToken(token);
  const connection = await transport.connect(paths[0], { oneSided: secret });
  const link = new Link(connection, 0, { bytes: 0 });
  await link.open(encodeHello({ secret, peer: randomBytes(12), link: 0 }));
  link.onFinished = ({ call }) => call.settle();
  const call = (isWrite, buffer, position) => {
    const call = new Call(isWrite, { settled() {} });
    link.assign(new Part(call, buffer, position));
    void link.closed.then((error) => call.fail(error));
    return failureOf(call.promise);
  };
  return { carrier: link.carrier, call, addresses: paths[0] };
}
