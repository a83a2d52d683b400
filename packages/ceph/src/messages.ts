// The payloads that a monitor and its client exchange.
import { hostname } from 'node:os';
import { getSystemErrorMap } from 'node:util';
import { bytesOf, invalidArgument } from '@verbline/core/util/arguments';
import { VerblineError } from '@verbline/core/util/errors';
import { escapeText } from '@verbline/core/util/text';
import type { Message, OutgoingMessage } from '@verbline/messenger';
import * as wire from '@verbline/messenger/internal';
import type { CommandOptions, CommandReply, MonitorCommand, MonitorInfo, Monmap } from './api.js';

export const Type = {
  ping: 2,
  monmap: 4,
  subscribe: 15,
  auth: 17,
  authReply: 18,
  command: 50,
  commandAck: 51,
  tell: 97,
  tellAck: 98,
} as const;

export const PAXOS_PREFIX = Buffer.concat([wire.u64(0n), wire.u16(0xffff), wire.u64(0n)]);

const features = wire.versioned(1, wire.struct({}));
const monitor = wire.versioned(5, wire.struct({ name: wire.text, addresses: wire.addressVector, priority: wire.u16 }));
const about = { fsid: wire.fixed(16), epoch: wire.u32, modified: wire.timestamp, created: wire.timestamp };
const members = { infos: wire.listOf(wire.struct({ name: wire.text, monitor })), ranked: wire.listOf(wire.text) };
const monmap = wire.versioned(9, wire.struct({ ...about, persistent: features, optional: features, ...members }));

/** A command as it was at the call, so that a resend is the same. It may hold a key, so errors name its prefix alone. */
export function commandMessage(
  type: number,
  fsid: string,
  command: MonitorCommand,
  input: CommandOptions['input'],
): OutgoingMessage {
  if (typeof command?.prefix !== 'string' || command.prefix === '') {
    throw invalidArgument('command.prefix', "a string, as in { prefix: 'status' }", command?.prefix);
  }
  if (input !== undefined && typeof input !== 'string' && !ArrayBuffer.isView(input)) {
    throw invalidArgument('input', 'a Buffer, another typed array or a string', typeof input);
  }
  const body = [Buffer.from(fsid.replaceAll('-', ''), 'hex'), wire.listOf(wire.text)([JSON.stringify(command)])];
  const front = Buffer.concat(type === Type.command ? [PAXOS_PREFIX, ...body] : body);
  return { type, front, data: typeof input === 'object' ? Buffer.from(bytesOf('input', input)) : input };
}

/** Brings the monmap now, and again whenever it changes. */
export function subscription(): OutgoingMessage {
  const front = Buffer.concat([wire.u32(1), wire.text('monmap'), wire.u64(0n), wire.u8(0), wire.text(hostname())]);
  return { type: Type.subscribe, version: 3, compatVersion: 1, front };
}

/** Throws the monitor's failure. */
export function decodeReply(prefix: string, { type, front, data: output }: Message): CommandReply {
  const rest = front.subarray(type === Type.command ? PAXOS_PREFIX.length : 0);
  const { result, status } = wire.struct({ result: wire.s32, status: wire.text }).read({ rest });
  const what = `"${escapeText(prefix, 80)}"`;
  if (result >= 0) {
    return { output, status, json: () => parseJson(output, `The output of ${what}`, "Add format: 'json' to it.") };
  }
  const [code, meaning] = getSystemErrorMap().get(result) ?? ['ERR_VERBLINE_COMMAND', `error ${-result}`];
  const hint =
    code === 'EACCES'
      ? "Check the user's caps with `ceph auth get`."
      : 'Check the prefix and the names of its arguments; { "prefix": "get_command_descriptions" } lists them all.';
  const error = new VerblineError(code, `${what} failed: ${escapeText(status, 2000) || meaning}`, { hint });
  throw Object.assign(error, { result, status, output });
}

export function parseJson<Value>(bytes: Buffer, what: string, hint: string): Value {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    // The parser's own error would quote the text, which may be a keyring.
    throw new VerblineError('ERR_VERBLINE_NOT_JSON', `${what} is not JSON`, { hint });
  }
}

function toMonitorAddress({ kind, host, port }: wire.EntityAddress): MonitorInfo['addresses'][number] {
  return { protocol: kind === 'v1' ? 'v1' : 'v2', host, port };
}

export function decodeMonmap(front: Buffer): Monmap {
  return decodeMonmapFile(wire.blob.read({ rest: front }));
}

export function decodeMonmapFile(bytes: Buffer): Monmap {
  const { fsid, epoch, created, modified, infos, ranked } = monmap.read({ rest: bytes });
  const byName = new Map(infos.map(({ name, monitor }) => [name, monitor]));
  const monitors = ranked.map((name, rank): MonitorInfo => {
    const { addresses = [], priority = 0 } = byName.get(name) ?? {};
    return { name, rank, addresses: addresses.map(toMonitorAddress), priority };
  });
  const dateOf = ({ seconds, nanoseconds }: typeof created): Date => new Date(seconds * 1000 + nanoseconds / 1e6);
  const uuid = fsid.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  return { fsid: uuid, epoch, created: dateOf(created), modified: dateOf(modified), monitors };
}
