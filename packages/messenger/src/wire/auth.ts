import type { Control } from './control.js';
import type { EntityName, EntityType } from './entity.js';
import type { EntityAddress } from './entity-address.js';

export const AUTH_METHODS = { none: 1, cephx: 2 } as const;
export const CONNECTION_MODES = { crc: 1, secure: 2 } as const;

export type AuthRequest = Omit<Control<'AUTH_REQUEST'>, 'kind'>;
/** `result` is a negated errno: -95 for a method or mode that is not allowed, and -13 for a bad key. */
export type AuthRefusal = Omit<Control<'AUTH_BAD_METHOD'>, 'kind' | 'method'>;
export type AuthDone = Omit<Control<'AUTH_DONE'>, 'kind'>;

/**
 * What verbline's own ends tell each other beyond msgr2, in a part of the auth payloads that Ceph does not read. Two ends
 * that have greeted each other have chunks, credit, cancellation and streams.
 */
export interface Greeting {
  name: EntityName;
  maxMessageSize: number;
  /** Empty if it is not bound. */
  addresses: EntityAddress[];
  maxStreams: number;
}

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
  start(peerType: EntityType): AuthRequest;
  /** Answers AUTH_REPLY_MORE. */
  more(payload: Buffer): Buffer;
  /** Answers AUTH_BAD_METHOD with the next request to try on the same connection, or throws to give up. */
  refused(refusal: AuthRefusal & { method: number }): AuthRequest;
  done(done: AuthDone): AuthOutcome;
}
