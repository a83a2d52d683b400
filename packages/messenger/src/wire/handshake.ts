import { createHmac, timingSafeEqual } from 'node:crypto';
import { authError, protocolError } from '../errors.js';
import type { AuthClient, AuthDecision, AuthOutcome, AuthRequest, AuthServer, Greeting } from './auth.js';
import { CONNECTION_MODES } from './auth.js';
import type { Codec } from './codec.js';
import { type Control, unexpectedFrame } from './control.js';
import type { EntityName, EntityType } from './entity.js';
import type { EntityAddress } from './entity-address.js';

const MAX_FRAMES = 32;

/** Who is at the other end of a connection. */
export interface Peer {
  type: EntityType;
  name: EntityName | undefined;
  greeting: Greeting | undefined;
  /** Our own address as the peer sees it. */
  seesUsAs: EntityAddress;
}

export interface HandshakeOptions {
  codec: Pick<Codec, 'endTranscript' | 'secure'>;
  /** Must take the frame's bytes from the codec at once, so that the transcript has them. */
  send(frame: Control): void;
  ownType: EntityType;
  peerAddress: EntityAddress;
}

function sign(key: Buffer | undefined, bytes: Buffer): Buffer {
  return key?.length ? createHmac('sha256', key).update(bytes).digest() : Buffer.alloc(32);
}

/** A connection's way from the banner to AUTH_SIGNATURE, with no I/O. Sessions begin after it. */
export abstract class Handshake {
  protected readonly send: (frame: Control) => void;
  readonly #options: HandshakeOptions;
  #state:
    | { awaiting: 'hello' }
    | { awaiting: 'auth'; hello: Control<'HELLO'> }
    | { awaiting: 'signature'; peer: Peer; expected: Buffer } = { awaiting: 'hello' };
  #frames = 0;

  constructor(options: HandshakeOptions) {
    this.#options = options;
    this.send = options.send;
  }

  handleBanner(): void {
    this.send({ kind: 'HELLO', entityType: this.#options.ownType, peerAddress: this.#options.peerAddress });
  }

  /** Gives the peer once the handshake is over. Throws if it has failed. */
  handleFrame(frame: Control): Peer | undefined {
    if (++this.#frames > MAX_FRAMES) throw protocolError('authentication that does not end');
    const state = this.#state;
    if (state.awaiting === 'hello') {
      if (frame.kind !== 'HELLO') throw unexpectedFrame(frame);
      this.#state = { awaiting: 'auth', hello: frame };
      this.handleHello(frame.entityType);
    } else if (state.awaiting === 'auth') {
      const result = this.authenticate(frame);
      if (result) this.#sign(state.hello, result.mode, result.outcome);
    } else {
      if (frame.kind !== 'AUTH_SIGNATURE') throw unexpectedFrame(frame);
      if (timingSafeEqual(frame.signature, state.expected)) return state.peer;
      throw authError(
        "The peer's signature does not match the handshake",
        'Check that both ends hold the same key, and that nothing between them alters the stream.',
      );
    }
    return undefined;
  }

  protected abstract readonly role: 'client' | 'server';
  protected abstract handleHello(peerType: EntityType): void;
  /** Gives a result once AUTH_DONE has been sent or received. */
  protected abstract authenticate(frame: Control): { mode: number; outcome: AuthOutcome } | undefined;

  #sign(hello: Control<'HELLO'>, mode: number, outcome: AuthOutcome): void {
    const { sessionKey, connectionSecret, peerName: name, greeting } = outcome;
    if (name && name.type !== hello.entityType) throw protocolError(`a ${hello.entityType} with a ${name.type}'s name`);
    const { sent, received } = this.#options.codec.endTranscript();
    if (mode === CONNECTION_MODES.secure) this.#options.codec.secure(connectionSecret ?? Buffer.alloc(0), this.role);
    const peer = { type: hello.entityType, name, greeting, seesUsAs: hello.peerAddress };
    this.#state = { awaiting: 'signature', peer, expected: sign(sessionKey, sent) };
    this.send({ kind: 'AUTH_SIGNATURE', signature: sign(sessionKey, received) });
  }
}

export class ClientHandshake extends Handshake {
  protected readonly role = 'client';
  readonly #auth: AuthClient;
  readonly #expectedType: EntityType | undefined;
  #offeredModes: number[] = [];

  constructor(options: HandshakeOptions, auth: AuthClient, expectedType: EntityType | undefined) {
    super(options);
    this.#auth = auth;
    this.#expectedType = expectedType;
  }

  protected handleHello(peerType: EntityType): void {
    const expected = this.#expectedType ?? peerType;
    if (expected !== peerType) throw wrongPeer(`of type ${peerType}`, `of type ${expected}`);
    this.#request(this.#auth.start(peerType));
  }

  protected authenticate(frame: Control): { mode: number; outcome: AuthOutcome } | undefined {
    if (frame.kind === 'AUTH_DONE') return { mode: this.#checkMode(frame), outcome: this.#auth.done(frame) };
    if (frame.kind === 'AUTH_BAD_METHOD') this.#request(this.#auth.refused(frame));
    else if (frame.kind !== 'AUTH_REPLY_MORE') throw unexpectedFrame(frame);
    else this.send({ kind: 'AUTH_REQUEST_MORE', payload: this.#auth.more(frame.payload) });
    return undefined;
  }

  #checkMode({ mode }: Control<'AUTH_DONE'>): number {
    if (!this.#offeredModes.includes(mode)) throw protocolError(`connection mode ${mode}, which was not offered`);
    return mode;
  }

  #request({ method, modes, payload }: AuthRequest): void {
    this.#offeredModes = modes;
    this.send({ kind: 'AUTH_REQUEST', method, modes, payload });
  }
}

export class ServerHandshake extends Handshake {
  protected readonly role = 'server';
  readonly #auth: AuthServer;
  /** The method under way, between AUTH_REQUEST and its decision. */
  #method: number | undefined;

  constructor(options: HandshakeOptions, auth: AuthServer) {
    super(options);
    this.#auth = auth;
  }

  protected handleHello(): void {}

  protected authenticate(frame: Control): { mode: number; outcome: AuthOutcome } | undefined {
    let decision: AuthDecision;
    if (frame.kind === 'AUTH_REQUEST' && this.#method === undefined) {
      this.#method = frame.method;
      decision = this.#auth.start(frame);
    } else if (frame.kind === 'AUTH_REQUEST_MORE' && this.#method !== undefined) {
      decision = this.#auth.more(frame.payload);
    } else {
      throw unexpectedFrame(frame);
    }
    if ('done' in decision) {
      this.send({ kind: 'AUTH_DONE', ...decision.done });
      return { mode: decision.done.mode, outcome: decision.outcome };
    }
    if ('more' in decision) {
      this.send({ kind: 'AUTH_REPLY_MORE', payload: decision.more });
    } else {
      this.send({ kind: 'AUTH_BAD_METHOD', method: this.#method, ...decision.refusal });
      this.#method = undefined;
    }
    return undefined;
  }
}

export function wrongPeer(found: string, expected: string): Error {
  return authError(
    `The peer at this address is ${found}, not ${expected}`,
    'Check the address. If another daemon has rightly taken it over, close this session and connect again.',
  );
}
