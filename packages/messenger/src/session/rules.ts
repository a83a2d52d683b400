// What msgr2 does when a connection fails, and when a peer dials a session that already exists. No I/O.
import { randomBytes } from 'node:crypto';
import type { SessionState } from '../api.js';
import type { Policy } from '../policy.js';
import type { Control } from '../wire/control.js';
import type { EntityAddress } from '../wire/entity-address.js';

/** The numbers by which two ends recognise their session, and agree on where it stopped. */
export class SequenceState {
  clientCookie = 0n;
  /** 0 until a lossless session has been established. */
  serverCookie = 0n;
  connectSeq = 0;
  peerGlobalSeq = 0;
  /** The seq of the last message taken from the peer. */
  received = 0;
  /** The peer is known to have seen the session open, so it can forget the session only by restarting. */
  confirmed = false;

  get canResume(): boolean {
    return this.serverCookie !== 0n;
  }

  /** Goes back to before SERVER_IDENT. */
  rewind(): void {
    this.serverCookie = 0n;
    this.connectSeq = 0;
    this.received = 0;
    this.confirmed = false;
  }
}

export function randomCookie(): bigint {
  return randomBytes(8).readBigUInt64LE() || 1n;
}

/** A lossless session as a new connection finds it. */
interface Existing {
  sequence: SequenceState;
  policy: Policy;
  state: SessionState;
  /** Whether it is dialling too, and its connection is the one to keep. */
  winsRaceAgainst(addresses: EntityAddress[]): boolean;
}

/** `restart`: the peer has lost the session, so take the new connection and begin again. `stale`: an attempt of the past. */
type Decision = 'replace' | 'restart' | 'wait' | 'stale';

export function decideIdent(existing: Existing, ident: Control<'CLIENT_IDENT'>): Decision {
  const { sequence } = existing;
  if (sequence.peerGlobalSeq > ident.globalSeq) return 'stale';
  const isSameSession = ident.cookie !== 0n && ident.cookie === sequence.clientCookie;
  if (isSameSession) return 'replace';
  if (sequence.canResume) return 'restart';
  return existing.winsRaceAgainst(ident.addresses) ? 'wait' : 'replace';
}

/** Gives the answer that rejects the new connection, or undefined if it takes the session over. */
export function decideReconnect(existing: Existing, request: Control<'SESSION_RECONNECT'>): Control | undefined {
  const { clientCookie, canResume, peerGlobalSeq: globalSeq, connectSeq } = existing.sequence;
  if (clientCookie !== request.clientCookie) return { kind: 'SESSION_RESET', full: existing.policy.resetCheck };
  if (!canResume) return { kind: 'SESSION_RESET', full: false };
  if (globalSeq > request.globalSeq) return { kind: 'SESSION_RETRY_GLOBAL', globalSeq };
  if (connectSeq < request.connectSeq) return undefined;
  // The loser of a race may arrive after the winner has opened the session, and must not replace it.
  if (connectSeq > request.connectSeq || existing.state === 'open') return { kind: 'SESSION_RETRY', connectSeq };
  return existing.winsRaceAgainst(request.addresses) ? { kind: 'WAIT' } : undefined;
}

/** Milliseconds before the next dial: doubling, less up to half at random, so that many sessions do not dial as one. */
export function backoff(failures: number, initial: number, max: number, random = Math.random()): number {
  return failures === 0 ? 0 : Math.min(max, initial * 2 ** (failures - 1)) * (1 - random / 2);
}
