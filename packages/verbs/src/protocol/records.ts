// The records of a set-up. docs/wire-format.md is their specification.
import { VerblineError } from '@verbline/core/util/errors';
import { escapeText } from '@verbline/core/util/text';
import { protocolError } from '../device/errors.js';

const MAGIC = 'VBLN';
const VERSION = 2;
export const Kind = {
  request: 1,
  accept: 2,
  refuse: 3,
  hello: 4,
  openRegion: 5,
  regionOpened: 6,
  address: 7,
  invitation: 8,
} as const;
export const PREFIX_BYTES = 8;
/** What rdma-cm carries in a rejection on InfiniBand. */
const MAX_TEXT_RECORD_BYTES = 148;
export const MTUS = [256, 512, 1024, 2048, 4096];
export const SAME_TYPE_HINT =
  'Give both ends the same ms_type and ms_async_rdma_cm, or a list such as async+rdma,async+posix.';

/** The peer rejected the connection, and said why. */
export class RefusedError extends VerblineError {
  constructor(reason: string) {
    super('ECONNREFUSED', reason, { hint: "Fix what the peer's reason says, at its end." });
  }
}

export function withPrefix(kind: number, length: number): Buffer {
  const record = Buffer.alloc(length);
  record.write(MAGIC, 'latin1');
  record.set([VERSION, 0, kind, length], 4);
  return record;
}

/** A hello or a refusal. */
export function encodeText(kind: number, text: string): Buffer {
  const bytes = Buffer.from(text).subarray(0, MAX_TEXT_RECORD_BYTES - PREFIX_BYTES);
  const record = withPrefix(kind, PREFIX_BYTES + bytes.length);
  record.set(bytes, PREFIX_BYTES);
  return record;
}

/** Gives nothing unless `bytes` begins with a record of this kind. */
export function decodeText(kind: number, bytes: Buffer): string | undefined {
  if (bytes.length < PREFIX_BYTES || !startsWithMagic(bytes) || bytes[6] !== kind) return undefined;
  return escapeText(bytes.toString('utf8', PREFIX_BYTES, bytes[7]));
}

function startsWithMagic(bytes: Buffer): boolean {
  return MAGIC.startsWith(bytes.toString('latin1', 0, MAGIC.length));
}

function notOurPeer(bytes: Buffer): VerblineError {
  const start = bytes.toString('latin1', 0, 16);
  let what = `it began with "${escapeText(start)}", as a plain TCP program might`;
  if (start.startsWith('ceph v')) what = "it speaks Ceph's messenger over async+posix";
  else if (/^[0-9a-f]{4}:[0-9a-f]{3}/.test(start)) what = "it speaks Ceph's own RDMA wire";
  else if (start.startsWith('MPA ID')) what = "it began with iWARP's own handshake";
  else if (start.startsWith(MAGIC)) what = 'it echoed our handshake, as a server on async+posix might';
  const message = `The peer does not speak verbline's RDMA set-up: ${what}`;
  return new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', message, { hint: SAME_TYPE_HINT });
}

/** The length of the record that `bytes` begins, once that is known. Throws as soon as it cannot be one. */
export function recordLength(bytes: Buffer): number | undefined {
  if (!startsWithMagic(bytes)) throw notOurPeer(bytes);
  return bytes.length < PREFIX_BYTES ? undefined : Math.max(PREFIX_BYTES, bytes[7] as number);
}

/** Throws unless `bytes` begins with a whole record of our version, of this kind and length. */
export function checkRecord(kind: number, length: number, bytes: Buffer): void {
  if (recordLength(bytes) === undefined) throw notOurPeer(bytes);
  if (bytes[4] !== VERSION) {
    const message = `The peer speaks version ${bytes[4]} of verbline's RDMA wire, and this end version ${VERSION}`;
    throw new VerblineError('EPROTONOSUPPORT', message, { hint: 'Run the same version of verbline at both ends.' });
  }
  const reason = decodeText(Kind.refuse, bytes);
  if (reason !== undefined) throw new RefusedError(reason);
  const others: Record<number, number> = { [Kind.request]: Kind.openRegion, [Kind.openRegion]: Kind.request };
  if (bytes[6] === others[kind]) {
    const message = kind === Kind.request ? 'This port serves no regions' : 'This port serves only regions';
    throw new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', message, { hint: 'Check the address, or the token.' });
  }
  if (bytes[6] !== kind) throw notOurPeer(bytes);
  if (Math.min(bytes.length, bytes[7] as number) < length) throw protocolError('its handshake was cut short');
}
