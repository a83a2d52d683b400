import { authError, protocolError } from '../errors.js';
import { AUTH_METHODS, type AuthClient, type AuthServer, CONNECTION_MODES, type Greeting } from './auth.js';
import { Decoder, Encoder } from './encoding.js';
import { decodeEntityName, encodeEntityName } from './entity.js';
import { decodeAddresses, encodeAddresses } from './entity-address.js';

const AUTHORIZER = 1;
const MONITOR_LOGIN = 10;
const EOPNOTSUPP = 95;
const GREETING_MAGIC = Buffer.from('verbline');
const GREETING_VERSION = 2;

function encodeGreeting(encoder: Encoder, { name, maxMessageSize, addresses, extensions }: Greeting): void {
  encoder.bytes(GREETING_MAGIC).envelope(extensions ? 2 : 1, 1, (body) => {
    encodeAddresses(encodeEntityName(body, name).u32(maxMessageSize), addresses);
    if (extensions) body.u32(extensions.maxStreams).u32(extensions.streamWindow);
  });
}

function decodeGreeting(decoder: Decoder): Greeting | undefined {
  const { length } = GREETING_MAGIC;
  if (decoder.remaining < length || !decoder.bytes(length).equals(GREETING_MAGIC)) return undefined;
  return decoder.envelope(GREETING_VERSION, (body, version) => ({
    name: decodeEntityName(body),
    maxMessageSize: body.u32(),
    addresses: decodeAddresses(body),
    extensions: version >= 2 ? { maxStreams: body.u32(), streamWindow: body.u32() } : undefined,
  }));
}

function noMoreRounds(): never {
  throw protocolError('a second round of auth none');
}

/** A client's login to a monitor is Ceph's to the byte, with no greeting, unless `alwaysGreet` says otherwise. */
export function noneClient(own: Greeting, alwaysGreet: boolean): AuthClient {
  return {
    start(peerType) {
      const encoder = new Encoder().u8(peerType === 'mon' ? MONITOR_LOGIN : AUTHORIZER);
      encodeEntityName(encoder, own.name).u64(0);
      const types = [peerType, own.name.type];
      const greets = alwaysGreet || types.join() !== 'mon,client';
      // A session must have the same extensions whichever end dials.
      const extensions = alwaysGreet || types.sort().join() !== 'client,mon' ? own.extensions : undefined;
      if (greets) encodeGreeting(encoder, { ...own, extensions });
      return { method: AUTH_METHODS.none, modes: [CONNECTION_MODES.crc], payload: encoder.finish() };
    },
    more: noMoreRounds,
    refused({ methods, result }) {
      const wanted = methods.includes(AUTH_METHODS.cephx) ? 'it requires cephx' : `error ${result}`;
      throw authError(
        `The peer refused a connection without authentication: ${wanted}`,
        'Use verbline/ceph, with a keyring, to reach a monitor that requires cephx.',
      );
    },
    done({ payload }) {
      const greeting = decodeGreeting(new Decoder(payload));
      return { greeting, peerName: greeting?.name };
    },
  };
}

export function noneServer(own: Greeting, nextGlobalId: () => bigint): AuthServer {
  return {
    start({ method, modes, payload }) {
      if (method !== AUTH_METHODS.none || !modes.includes(CONNECTION_MODES.crc)) {
        return { refusal: { result: -EOPNOTSUPP, methods: [AUTH_METHODS.none], modes: [CONNECTION_MODES.crc] } };
      }
      const decoder = new Decoder(payload);
      decoder.u8();
      const peerName = decodeEntityName(decoder);
      const globalId = decoder.u64() || nextGlobalId();
      const greeting = decodeGreeting(decoder);
      const answer = new Encoder();
      if (greeting) encodeGreeting(answer, { ...own, extensions: greeting.extensions && own.extensions });
      const done = { globalId, mode: CONNECTION_MODES.crc, payload: answer.finish() };
      return { done, outcome: { peerName, greeting } };
    },
    more: noMoreRounds,
  };
}
