// What msgr2 does when a connection fails, and when a peer dials a session that already exists. No I/O.
import { randomBytes } from 'node:crypto';
import type { Control } from '../wire/control.js';
import type { Policy } from './policy.js';

/** Frames that either end takes from the other before a session opens. */
export const MAX_ROUNDS = 16;

/** The numbers by which two ends recognise their session, and agree on where it stopped. */
export class Ledger {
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

export function drawCookie(): bigint {
  return randomBytes(8).readBigUInt64LE() || 1n;
}

/** A lossless session as a newcomer finds it. */
export interface Existing {
  ledger: Ledger;
  policy: Policy;
  /** It is dialling, or waiting to dial again. */
  isDialling: boolean;
  isOpen: boolean;
  /** If both ends dial at once, our connection is the one to keep. */
  winsRace: boolean;
}

/** `restart`: the peer has lost the session, so take the newcomer and begin again. `stale`: an attempt of the past. */
export function judgeIdent(
  existing: Existing,
  ident: Control<'CLIENT_IDENT'>,
): 'replace' | 'restart' | 'wait' | 'stale' {
  const { ledger } = existing;
  if (ledger.peerGlobalSeq > ident.globalSeq) return 'stale';
  const isSameSession = ident.cookie !== 0n && ident.cookie === ledger.clientCookie;
  if (isSameSession) return 'replace';
  if (ledger.canResume) return 'restart';
  return existing.isDialling && existing.winsRace ? 'wait' : 'replace';
}

/** Gives the answer that turns the newcomer away, or undefined if it takes the session over. */
export function judgeReconnect(
  existing: Existing | undefined,
  request: Control<'SESSION_RECONNECT'>,
): Control | undefined {
  if (!existing) return { kind: 'SESSION_RESET', full: true };
  const { ledger, policy } = existing;
  if (ledger.clientCookie !== request.clientCookie) return { kind: 'SESSION_RESET', full: policy.resetCheck };
  if (!ledger.canResume) return { kind: 'SESSION_RESET', full: false };
  if (ledger.peerGlobalSeq > request.globalSeq)
    return { kind: 'SESSION_RETRY_GLOBAL', globalSeq: ledger.peerGlobalSeq };
  // The loser of a race may arrive after the winner has opened the session, and must not replace it.
  const isLate = existing.isOpen && ledger.connectSeq === request.connectSeq;
  if (ledger.connectSeq > request.connectSeq || isLate) return { kind: 'SESSION_RETRY', connectSeq: ledger.connectSeq };
  if (ledger.connectSeq === request.connectSeq && existing.isDialling && existing.winsRace) return { kind: 'WAIT' };
  return undefined;
}

export interface Situation {
  policy: Policy;
  lossy: boolean;
  canDial: boolean;
  /** The peer has an address at which to dial us, should it have something to send. */
  canBeDialled: boolean;
  /** Something is queued, unacknowledged or unanswered. */
  isBusy: boolean;
}

/** What becomes of a session whose open connection has failed. A failed dial is always tried again. */
export function afterFault({ policy, lossy, canDial, canBeDialled, isBusy }: Situation): 'close' | 'standby' | 'dial' {
  if (lossy) return 'close';
  if (!canDial) return 'standby';
  return policy.standby && canBeDialled && !isBusy ? 'standby' : 'dial';
}

/** Milliseconds before the next dial: doubling, less up to half at random, so that many sessions do not dial as one. */
export function backoff(failures: number, initial: number, max: number, random = Math.random()): number {
  return failures === 0 ? 0 : Math.min(max, initial * 2 ** (failures - 1)) * (1 - random / 2);
}
