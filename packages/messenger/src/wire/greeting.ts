// Auth none, with the greeting that verbline's ends add to it.
import { VerblineError } from '@verbline/core';
import { authError, protocolError } from '../errors.js';
import { AUTH_METHODS, type AuthClient, CONNECTION_MODES, type Greeting } from './auth.js';
import { Decoder, Encoder } from './encoding.js';
import { decodeEntityName, encodeEntityName } from './entity.js';
import { decodeAddresses, encodeAddresses } from './entity-address.js';

const AUTHORIZER = 1;
const MONITOR_LOGIN = 10;
const MAGIC = Buffer.from('verbline');
const VERSION = 3;

/** Any version may read the envelope, so that each end gets far enough to name the other's. */
export function encodeGreeting(encoder: Encoder, { name, maxMessageSize, addresses, maxStreams }: Greeting): Encoder {
  return encoder.bytes(MAGIC).envelope(VERSION, 1, (body) => {
    encodeAddresses(encodeEntityName(body, name).u32(maxMessageSize), addresses).u32(maxStreams).string(name.type);
  });
}

export function hasGreeting(decoder: Decoder): boolean {
  return decoder.remaining >= MAGIC.length && decoder.bytes(MAGIC.length).equals(MAGIC);
}

export function decodeGreeting(decoder: Decoder): Greeting {
  return decoder.envelope(Number.POSITIVE_INFINITY, (body, version) => {
    if (version !== VERSION) {
      const message = `The peer's messenger has wire version ${version}, and this end has version ${VERSION}`;
      throw new VerblineError('EPROTONOSUPPORT', message, { hint: 'Run the same release of verbline at both ends.' });
    }
    const { id } = decodeEntityName(body);
    const limits = { maxMessageSize: body.u32(), addresses: decodeAddresses(body), maxStreams: body.u32() };
    return { ...limits, name: { type: body.string(), id } };
  });
}

export function noneClient(own: Greeting): AuthClient {
  return {
    start(peerType) {
      const login = encodeEntityName(new Encoder().u8(peerType === 'mon' ? MONITOR_LOGIN : AUTHORIZER), own.name);
      const payload = encodeGreeting(login.u64(0), own).finish();
      return { method: AUTH_METHODS.none, modes: [CONNECTION_MODES.crc], payload };
    },
    more() {
      throw protocolError('a second round of auth none');
    },
    refused({ methods, result }) {
      const wanted = methods.includes(AUTH_METHODS.cephx) ? 'it requires cephx' : `error ${result}`;
      throw authError(
        `The peer refused a connection without authentication: ${wanted}`,
        'Use verbline/ceph, with a keyring, to reach a monitor that requires cephx.',
      );
    },
    done({ payload }) {
      const decoder = new Decoder(payload);
      return { greeting: hasGreeting(decoder) ? decodeGreeting(decoder) : undefined };
    },
  };
}
