import { randomBytes } from 'node:crypto';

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
