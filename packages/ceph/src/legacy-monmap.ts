// Just enough of msgr v1 to log in and be sent the monmap, which has the msgr2 ports. Nothing else in it is trusted:
// the monitor proves itself at the msgr2 login that follows.
import { randomBytes } from 'node:crypto';
import { type Connection, type Transport, VerblineError } from '@verbline/core';
import type { HostPort } from '@verbline/core/util/address';
import { untilAborted } from '@verbline/core/util/deadline';
import * as wire from '@verbline/messenger/internal';
import type { Monmap } from './api.js';
import { Login, type LoginPlan } from './login.js';
import { decodeMonmap, PAXOS_PREFIX, Type } from './messages.js';

const { u8, u16, u32, u64 } = wire;

const BANNER = Buffer.from('ceph v027');
const BYTES = { address: 136, connectReply: 26, header: 53, footer: 21 };
const Tag = { ready: 1, message: 7, ack: 8, sequence: 13 };
const MONITOR_PROTOCOL = 15;
const NO_ID = 2n ** 64n - 1n;
const LOSSY = 1;
const COMPLETE = 1;
const DEFAULT_PRIORITY = 127;
const MAX_AUTH_REPLIES = 2;
const MAX_MESSAGE_BYTES = 1024 * 1024;
const HINT = "Give the monitor's v2 address, usually port 3300, in mon_host.";

const authReply = wire.struct({ method: u32, result: wire.s32, globalId: u64, payload: wire.blob });

type Read = (length: number) => Promise<Buffer>;

/** Dials a monitor for as long as `talk` takes. Each member of a list is given the monitor's own port. */
export async function converse<Result>(
  transport: Transport,
  { host, port }: HostPort,
  signal: AbortSignal,
  talk: (read: Read, connection: Connection) => Promise<Result>,
): Promise<Result> {
  const members = transport.type.split(',').map((type) => ({ type, host, port }));
  const connection = (await transport.connect(members, { signal })).on('error', () => {});
  return untilAborted(talk(reader(connection), connection), signal).finally(() => connection.destroy());
}

export async function fetchLegacyMonmap(read: Read, connection: Connection, plan: LoginPlan): Promise<Monmap> {
  if (!(await read(BANNER.length)).equals(BANNER)) throw unexpected('banner');
  // It sends its own address, and then ours as it sees it, to which we add a nonce.
  const own = (await read(2 * BYTES.address)).subarray(BYTES.address);
  randomBytes(4).copy(own, 4);
  const connect = [wire.ENTITY_TYPES.client, 1, 0, MONITOR_PROTOCOL, 0, 0].map(u32);
  connection.write(Buffer.concat([BANNER, own, u64(wire.SUPPORTED_FEATURES), ...connect, u8(LOSSY)]));
  const [tag] = await read(BYTES.connectReply);
  if (tag === Tag.sequence) connection.write((await read(8)).fill(0));
  else if (tag !== Tag.ready) throw unexpected(`reply ${tag} to the handshake`);

  const methods = wire.listOf(u32)(plan.methods.map((method) => wire.AUTH_METHODS[method]));
  connection.write(authMessage(1n, 0, Buffer.concat([u8(1), methods, wire.entityName(plan.name), u64(0n)])));
  const login = new Login(plan);
  for (let replies = 0; replies <= MAX_AUTH_REPLIES; replies++) {
    const { type, front } = await readMessage(read);
    if (type === Type.monmap) return decodeMonmap(front);
    if (type !== Type.authReply) throw unexpected(`message of type ${type}`);
    const { method, result, payload } = authReply.read({ rest: front });
    if (result < 0) throw login.refusedOnV1(result);
    if (replies === 0 && method === wire.AUTH_METHODS.cephx)
      connection.write(authMessage(2n, method, login.more(payload, plan.methods)));
  }
  throw unexpected('number of replies');
}

async function readMessage(read: Read): Promise<{ type: number; front: Buffer }> {
  let [tag] = await read(1);
  if (tag === Tag.ack) tag = (await read(9))[8];
  if (tag !== Tag.message) throw unexpected(`tag ${tag}`);
  const header = await read(BYTES.header);
  const [front = 0, middle = 0, data = 0] = [22, 26, 30].map((at) => header.readUInt32LE(at));
  if (front + middle + data > MAX_MESSAGE_BYTES) throw unexpected('length');
  const body = await read(front + middle + data + BYTES.footer);
  return { type: header.readUInt16LE(16), front: body.subarray(0, front) };
}

function authMessage(sequence: bigint, method: number, payload: Buffer): Buffer {
  const checksum = (bytes: Buffer): Buffer => wire.s32(wire.crc(0, bytes, 0, bytes.length));
  const front = Buffer.concat([PAXOS_PREFIX, u32(method), wire.blob(payload), u32(0)]);
  const fields = [u64(sequence), u64(0n), ...[Type.auth, DEFAULT_PRIORITY, 1].map(u16)];
  const lengths = [u32(front.length), u32(0), u32(0), u16(0)];
  const header = Buffer.concat([...fields, ...lengths, u8(wire.ENTITY_TYPES.client), u64(NO_ID), u16(1), u16(0)]);
  const footer = [checksum(front), u32(0), u32(0), u64(0n), u8(COMPLETE)];
  return Buffer.concat([u8(Tag.message), header, checksum(header), front, ...footer]);
}

function reader(connection: Connection): Read {
  const chunks = connection[Symbol.asyncIterator]();
  let held = Buffer.alloc(0);
  return async (length) => {
    while (held.length < length) {
      const { value, done } = await chunks.next();
      if (done)
        throw new VerblineError('ECONNRESET', 'The monitor disconnected before it sent a monmap', { hint: HINT });
      held = Buffer.concat([held, value]);
    }
    const bytes = held.subarray(0, length);
    held = held.subarray(length);
    return bytes;
  };
}

function unexpected(what: string): VerblineError {
  const message = `Asked for its monmap by msgr v1, the peer sent an unexpected ${what}`;
  return new VerblineError('ERR_VERBLINE_MSGR_V1', message, { hint: HINT });
}
