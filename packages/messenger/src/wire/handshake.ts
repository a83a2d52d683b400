// A connection's way from HELLO to AUTH_SIGNATURE, with no I/O. Sessions begin after it.
import { createHmac, timingSafeEqual } from 'node:crypto';
import { authError, protocolError } from '../errors.js';
import * as auth from './auth.js';
import { type Control, type Exchange, expectFrame } from './control.js';
import { codeOfType, ENTITY_NAME, type EntityType, typeOf } from './entity.js';
import type { EntityAddress } from './entity-address.js';
import { EMPTY } from './memory.js';

const ANSWERS = ['AUTH_DONE', 'AUTH_BAD_METHOD', 'AUTH_REPLY_MORE'] as const;
const ONLY_NONE = { result: auth.NOT_SUPPORTED, methods: [auth.AUTH_METHODS.none], modes: [auth.CONNECTION_MODES.crc] };

/** Who is at the other end of a connection. */
export interface Peer {
  type: EntityType;
  name: string | undefined;
  greeting: auth.Greeting | undefined;
  /** Our own address as the peer sees it. */
  seesUsAs: EntityAddress;
}

export interface Link {
  send(frame: Control): void;
  /** Gives the raw bytes that have been sent and read so far, over which both ends sign. */
  endTranscript(): { sent: Buffer; received: Buffer };
  /** Encrypts from the next frame on, in both directions. */
  secure(secret: Buffer): void;
}

export function* dialerHandshake(link: Link, client: auth.AuthClient, expectedType?: EntityType): Exchange<Peer> {
  const hello = yield* expectFrame('HELLO');
  // Before any credential is sent. A type of the user's own shows only in the greeting.
  const wrongType = (type: EntityType): Error => wrongPeer(`of type ${type}`, `of type ${expectedType}`);
  if (expectedType && codeOfType(expectedType) !== codeOfType(hello.entityType)) throw wrongType(hello.entityType);
  let request = client.start(hello.entityType);
  link.send({ kind: 'AUTH_REQUEST', ...request });
  let frame = yield* expectFrame(...ANSWERS);
  for (; frame.kind !== 'AUTH_DONE'; frame = yield* expectFrame(...ANSWERS)) {
    if (frame.kind === 'AUTH_BAD_METHOD') request = client.refused(frame);
    if (frame.kind === 'AUTH_BAD_METHOD') link.send({ kind: 'AUTH_REQUEST', ...request });
    else link.send({ kind: 'AUTH_REQUEST_MORE', payload: client.more(frame.payload) });
  }
  if (!request.modes.includes(frame.mode)) throw protocolError(`connection mode ${frame.mode}, which was not offered`);
  const { sessionKey, connectionSecret = EMPTY, greeting } = client.done(frame);
  const peer = describe(hello, greeting);
  if (expectedType && expectedType !== peer.type) throw wrongType(peer.type);
  const isSecure = frame.mode === auth.CONNECTION_MODES.secure;
  yield* exchangeSignatures(link, sessionKey, isSecure ? connectionSecret : undefined);
  return peer;
}

/** An accepting end has only auth none. */
export function* acceptorHandshake(link: Link, own: auth.Greeting, newGlobalId: bigint): Exchange<Peer> {
  const hello = yield* expectFrame('HELLO');
  let request = yield* expectFrame('AUTH_REQUEST');
  while (request.method !== auth.AUTH_METHODS.none || !request.modes.includes(auth.CONNECTION_MODES.crc)) {
    link.send({ kind: 'AUTH_BAD_METHOD', method: request.method, ...ONLY_NONE });
    request = yield* expectFrame('AUTH_REQUEST');
  }
  const from = { rest: request.payload };
  const { name, globalId } = auth.login.read(from);
  const payload = auth.isGreeting(from.rest) ? auth.encodeGreeting(own) : EMPTY;
  // Before the peer's greeting is read, so that a peer of another version learns ours.
  link.send({ kind: 'AUTH_DONE', globalId: globalId || newGlobalId, mode: auth.CONNECTION_MODES.crc, payload });
  const peer = describe(hello, auth.decodeGreeting(from.rest), name);
  yield* exchangeSignatures(link);
  return peer;
}

function describe({ entityType, peerAddress }: Control<'HELLO'>, greeting?: auth.Greeting, loginName?: string): Peer {
  const name = greeting?.name ?? loginName;
  if (name && !ENTITY_NAME.test(name)) throw protocolError('an entity name that is not TYPE.ID in printable ASCII');
  const type = name ? typeOf(name) : entityType;
  if (codeOfType(type) !== codeOfType(entityType)) throw protocolError(`a ${entityType} with a ${type}'s name`);
  return { type, name, greeting, seesUsAs: peerAddress };
}

function* exchangeSignatures(link: Link, key?: Buffer, secret?: Buffer): Exchange<void> {
  const sign = (bytes: Buffer) => (key?.length ? createHmac('sha256', key).update(bytes).digest() : Buffer.alloc(32));
  const { sent, received } = link.endTranscript();
  if (secret) link.secure(secret);
  link.send({ kind: 'AUTH_SIGNATURE', signature: sign(received) });
  if (timingSafeEqual((yield* expectFrame('AUTH_SIGNATURE')).signature, sign(sent))) return;
  throw authError(
    "The peer's signature does not match the handshake",
    'Check that both ends hold the same key, and that nothing between them alters the stream.',
  );
}

export function wrongPeer(found: string, expected: string): Error {
  return authError(
    `The peer at this address is ${found}, not ${expected}`,
    'Check the address. If another daemon has rightly taken it over, close this session and connect again.',
  );
}
