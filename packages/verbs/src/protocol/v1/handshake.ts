// The record that both ends exchange before any RDMA traffic. docs/wire-format.md is its specification.
import { VerblineError } from '@verbline/core';
import { escapeText } from '@verbline/core/internal';
import { MIN_SLOT_BYTES } from '../../device/device.js';
import { protocolError } from '../../device/errors.js';
import type { HandshakeKind } from '../protocol.js';
import { BASE_SLOTS, type NegotiatedLimits } from './message.js';

const MAGIC = 'VBLN';
const VERSION = 1;
const OLDEST_VERSION = 1;
export const Kind = { request: 1, accept: 2, refuse: 3, redirect: 4, openRegion: 5, regionOpened: 6 } as const;
const PREFIX_BYTES = 8;
export const HANDSHAKE_BYTES = 24;
/** What rdma-cm carries in a rejection on InfiniBand. */
const MAX_REFUSAL_BYTES = 148;
const MIN_BASE_SLOT_BYTES = 64;
const DIRECT_SENDS = 1;
export const MTUS = [256, 512, 1024, 2048, 4096];

const FEATURES_OFFSET = 22;
/** The feature bits in which a dialler describes its dial. The first release sends none, and ignores them. */
const DialFlag = { inList: 2, followsRedirect: 4 } as const;

/** What an end can do. */
export interface Limits {
  depth: number;
  baseSlots: number;
  baseSlotBytes: number;
  slotBytes: number;
  /** READs in flight on the queue pair. */
  reads: number;
  advertisements: number;
  readBytes: number;
  mtu: number;
  /** Whether it takes data messages that have no header. */
  directSends?: boolean;
}

/** The peer rejected the connection, and said why. */
export class Refusal extends Error {}

export function withPrefix(kind: number, length: number): Buffer {
  const record = Buffer.alloc(length);
  record.write(MAGIC, 'latin1');
  record.set([VERSION, OLDEST_VERSION, kind, length], 4);
  return record;
}

/** `suffix` is what the connector has to add. */
export function encodeHandshake(kind: HandshakeKind, limits: Limits, suffix: Uint8Array = new Uint8Array(0)): Buffer {
  const record = withPrefix(Kind[kind], HANDSHAKE_BYTES + suffix.length);
  record.writeUInt16LE(limits.depth, 8);
  record.writeUInt16LE(limits.baseSlotBytes, 10);
  record.set([limits.baseSlots, Math.log2(limits.slotBytes), limits.reads, limits.advertisements], 12);
  record.writeUInt32LE(limits.readBytes, 16);
  record.writeUInt16LE(limits.mtu, 20);
  record.writeUInt16LE(limits.directSends ? DIRECT_SENDS : 0, FEATURES_OFFSET);
  record.set(suffix, HANDSHAKE_BYTES);
  return record;
}

export function encodeRefusal(reason: string): Buffer {
  const text = Buffer.from(reason).subarray(0, MAX_REFUSAL_BYTES - PREFIX_BYTES);
  const record = withPrefix(Kind.refuse, PREFIX_BYTES + text.length);
  record.set(text, PREFIX_BYTES);
  return record;
}

export function encodeRedirect(port: number): Buffer {
  const record = withPrefix(Kind.redirect, PREFIX_BYTES + 2);
  record.writeUInt16LE(port, PREFIX_BYTES);
  return record;
}

/** The port in a redirect, if that is what `bytes` holds. */
export function decodeRedirect(bytes: Buffer): number | undefined {
  const isRedirect = bytes.length >= PREFIX_BYTES + 2 && startsWithMagic(bytes) && bytes[6] === Kind.redirect;
  return isRedirect ? bytes.readUInt16LE(PREFIX_BYTES) : undefined;
}

function isRequest(record: Buffer): boolean {
  return record.length >= HANDSHAKE_BYTES && startsWithMagic(record) && record[6] === Kind.request;
}

/** Leaves a record of Ceph's wire as it is. */
export function withDialFlags(record: Buffer, flags: { inList?: boolean; followsRedirect?: boolean }): Buffer {
  const bits = (flags.inList ? DialFlag.inList : 0) | (flags.followsRedirect ? DialFlag.followsRedirect : 0);
  if (isRequest(record)) record.writeUInt16LE(record.readUInt16LE(FEATURES_OFFSET) | bits, FEATURES_OFFSET);
  return record;
}

export function hasDialFlag(record: Buffer, flag: keyof typeof DialFlag): boolean {
  return isRequest(record) && (record.readUInt16LE(FEATURES_OFFSET) & DialFlag[flag]) !== 0;
}

/** A list that has added its offset to a port must not take whatever listens there for the service that it wants. */
export function checkListMember(record: Buffer, listener: { inList?: boolean }): void {
  if (listener.inList || !hasDialFlag(record, 'inList')) return;
  throw new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', "This port is another service's, and no part of a list", {
    hint: "A client with a list dialled a port just below this one. Give it this listener's addresses() to come here.",
  });
}

function startsWithMagic(bytes: Buffer): boolean {
  return MAGIC.startsWith(bytes.toString('latin1', 0, MAGIC.length));
}

function notOurPeer(bytes: Buffer): VerblineError {
  const start = bytes.toString('latin1', 0, 16);
  let what = `it began with "${escapeText(start)}", as a plain TCP program might`;
  if (start.startsWith('ceph v')) what = "it speaks Ceph's messenger over async+posix";
  else if (/^[0-9a-f]{4}:[0-9a-f]{3}/.test(start)) what = "it speaks Ceph's own RDMA wire";
  else if (start.startsWith('MPA ID')) what = 'it speaks iWARP (async+iwarp)';
  else if (start.startsWith(MAGIC)) what = 'it echoed our handshake, as a server on async+posix might';
  else if (bytes.every((byte) => byte === 0)) what = 'it sent no handshake';
  return new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', `The peer does not speak verbline's RDMA set-up: ${what}`, {
    hint: 'Give both ends the same ms_type and ms_async_rdma_cm, or a list such as async+rdma,async+posix.',
  });
}

/** The length of the record that `bytes` begins, once that is known. Throws as soon as it cannot be one. */
export function recordLength(bytes: Buffer): number | undefined {
  if (!startsWithMagic(bytes)) throw notOurPeer(bytes);
  return bytes.length < PREFIX_BYTES ? undefined : Math.max(PREFIX_BYTES, bytes[7] as number);
}

/** The reason in a refusal, if that is what `bytes` holds. */
export function decodeRefusal(bytes: Buffer): string | undefined {
  if (bytes.length < PREFIX_BYTES || !startsWithMagic(bytes) || bytes[6] !== Kind.refuse) return undefined;
  return escapeText(bytes.toString('utf8', PREFIX_BYTES, bytes[7]));
}

/** Gives the length of a whole record of this kind and of a version that we speak, or throws. */
export function checkRecord(kind: number, bytes: Buffer): number {
  const isAnswer = kind === Kind.accept || kind === Kind.regionOpened;
  const length = recordLength(bytes);
  const reason = decodeRefusal(bytes);
  if (reason !== undefined) throw isAnswer ? new Refusal(reason) : protocolError('it began with a refusal');
  if (!isAnswer && bytes[6] === (kind === Kind.request ? Kind.openRegion : Kind.request)) {
    const message = kind === Kind.request ? 'This port serves no regions' : 'This port serves only regions';
    throw new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', message, { hint: 'Check the address, or the token.' });
  }
  if (length === undefined || bytes[6] !== kind) throw notOurPeer(bytes);
  const [newest, oldest] = bytes.subarray(4, 6) as unknown as [number, number];
  if (oldest > VERSION || newest < OLDEST_VERSION) {
    const message = `The peer speaks versions ${oldest} to ${newest} of the RDMA protocol, and this end ${OLDEST_VERSION} to ${VERSION}`;
    throw new VerblineError('EPROTONOSUPPORT', message, { hint: 'Upgrade verbline at the older end.' });
  }
  if (length > bytes.length || length < HANDSHAKE_BYTES) {
    throw protocolError('its handshake was cut short');
  }
  return length;
}

/** Ignores bytes past the fields that it knows, which a later version may add. */
export function decodeHandshake(kind: HandshakeKind, bytes: Buffer): Limits {
  checkRecord(Kind[kind], bytes);
  return decodeLimits(bytes);
}

function decodeLimits(bytes: Buffer): Limits {
  const limits = {
    depth: bytes.readUInt16LE(8),
    baseSlotBytes: bytes.readUInt16LE(10),
    baseSlots: bytes.readUInt8(12),
    slotBytes: 2 ** bytes.readUInt8(13),
    reads: bytes.readUInt8(14),
    advertisements: bytes.readUInt8(15),
    readBytes: bytes.readUInt32LE(16),
    mtu: bytes.readUInt16LE(20),
    ...(bytes.readUInt16LE(22) & DIRECT_SENDS ? { directSends: true } : {}),
  };
  const workable =
    limits.baseSlots === BASE_SLOTS &&
    limits.depth >= BASE_SLOTS &&
    limits.baseSlotBytes >= MIN_BASE_SLOT_BYTES &&
    limits.baseSlotBytes < MIN_SLOT_BYTES &&
    limits.slotBytes >= MIN_SLOT_BYTES &&
    limits.reads >= 1 &&
    limits.advertisements >= 1 &&
    (limits.readBytes === 0 || limits.readBytes >= MIN_SLOT_BYTES) &&
    MTUS.includes(limits.mtu);
  if (!workable) throw protocolError('its handshake has impossible limits');
  return limits;
}

/** Both ends take the smaller of each limit. */
export function negotiate(ours: Limits, theirs: Limits): NegotiatedLimits {
  return {
    depth: Math.min(ours.depth, theirs.depth),
    slotBytes: Math.min(ours.slotBytes, theirs.slotBytes),
    readBytes: Math.min(ours.readBytes, theirs.readBytes),
    advertisements: Math.min(ours.advertisements, theirs.advertisements),
    directSends: Boolean(ours.directSends && theirs.directSends),
    peerBaseSlots: theirs.baseSlots,
    peerBaseSlotBytes: theirs.baseSlotBytes,
  };
}
