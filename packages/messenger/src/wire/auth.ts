// What authentication asks of a dialer, and auth none, with the greeting that verbline's ends add to it.
import { VerblineError } from '@verbline/core/util/errors';
import { authError, protocolError } from '../errors.js';
import type { Body } from './control.js';
import { envelope, struct, text, u8, u32, u64, type ValueOf } from './encoding.js';
import { type EntityType, entityName, idOf, typeOf } from './entity.js';
import { addressVector } from './entity-address.js';

export const AUTH_METHODS = { none: 1, cephx: 2 } as const;
export const CONNECTION_MODES = { crc: 1, secure: 2 } as const;
/** A refusal's `result` for a method or mode that is not allowed. For a bad key it is -EACCES. */
export const NOT_SUPPORTED = -95;

const Purpose = { authorizer: 1, monitorLogin: 10 };
const MAGIC = Buffer.from('verbline');
const VERSION = 3;

/** The start of an AUTH_REQUEST's payload. */
export const login = struct({ purpose: u8, name: entityName, globalId: u64 });
/** `addresses` is empty if it is not bound. `type` is that of the name, for which Ceph may have no code. */
const greeting = struct({
  name: entityName,
  maxMessageSize: u32,
  addresses: addressVector,
  maxStreams: u32,
  type: text,
});

/**
 * What verbline's own ends tell each other beyond msgr2, in a part of the auth payloads that Ceph does not read. Two ends
 * that have greeted each other have chunks, credit, cancellation and streams.
 */
export type Greeting = Omit<ValueOf<typeof greeting>, 'type'>;

/** What one end knows once authentication is over. */
export interface AuthOutcome {
  /** Keys AUTH_SIGNATURE. Without it the signature is zeros. */
  sessionKey?: Buffer;
  /** Needed in secure mode. */
  connectionSecret?: Buffer;
  greeting?: Greeting;
}

/** The dialling side of one connection's authentication. What a method throws fails that connection. */
export interface AuthClient {
  start(peerType: EntityType): Body<'AUTH_REQUEST'>;
  /** Answers AUTH_REPLY_MORE. */
  more(payload: Buffer): Buffer;
  /** Gives the next request to try on the same connection, or throws to give up. */
  refused(refusal: Body<'AUTH_BAD_METHOD'>): Body<'AUTH_REQUEST'>;
  done(done: Body<'AUTH_DONE'>): AuthOutcome;
}

export function encodeLogin(name: string, peerType: EntityType): Buffer {
  return login({ purpose: peerType === 'mon' ? Purpose.monitorLogin : Purpose.authorizer, name, globalId: 0n });
}

/** Any version may read the envelope, so that each end gets far enough to name the other's. */
export function encodeGreeting(own: Greeting): Buffer {
  const body = greeting({ ...own, type: typeOf(own.name) });
  return Buffer.concat([MAGIC, envelope({ version: VERSION, compat: 1, body })]);
}

export function isGreeting(bytes: Buffer): boolean {
  return MAGIC.equals(bytes.subarray(0, MAGIC.length));
}

export function decodeGreeting(bytes: Buffer): Greeting | undefined {
  if (!isGreeting(bytes)) return undefined;
  const { version, body } = envelope.read({ rest: bytes.subarray(MAGIC.length) });
  if (version !== VERSION) {
    const message = `The peer's messenger has wire version ${version}, and this end has version ${VERSION}`;
    throw new VerblineError('EPROTONOSUPPORT', message, { hint: 'Run the same release of verbline at both ends.' });
  }
  const { type, name, ...limits } = greeting.read({ rest: body });
  return { ...limits, name: `${type}.${idOf(name)}` };
}

export function noneClient(own: Greeting): AuthClient {
  return {
    start(peerType) {
      const payload = Buffer.concat([encodeLogin(own.name, peerType), encodeGreeting(own)]);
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
    done: ({ payload }) => ({ greeting: decodeGreeting(payload) }),
  };
}
