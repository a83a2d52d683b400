// The payloads that a monitor and its client exchange.
import { hostname } from 'node:os';
import { getSystemErrorMap } from 'node:util';
import { bytesOf, invalidArgument } from '@verbline/core/util/arguments';
import { VerblineError } from '@verbline/core/util/errors';
import { escapeText } from '@verbline/core/util/text';
import type { Message, OutgoingMessage } from '@verbline/messenger';
import { Decoder, decodeAddresses, Encoder } from '@verbline/messenger/internal';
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

export const PAXOS_PREFIX = new Encoder().u64(0).s16(-1).u64(0).finish();
const MONMAP_VERSION = 9;
const MONITOR_INFO_VERSION = 5;

/** A command as it was at the call, so that a resend is the same. */
export interface Request {
  prefix: string;
  text: string;
  input: Buffer | string | undefined;
}

/** A command may hold a key, so errors name its prefix alone. */
export function toRequest(command: MonitorCommand, input: CommandOptions['input']): Request {
  if (typeof command?.prefix !== 'string' || command.prefix === '') {
    throw invalidArgument('command.prefix', "a string, as in { prefix: 'status' }", command?.prefix);
  }
  if (input !== undefined && typeof input !== 'string' && !ArrayBuffer.isView(input)) {
    throw invalidArgument('input', 'a Buffer, another typed array or a string', typeof input);
  }
  return {
    prefix: command.prefix,
    text: JSON.stringify(command),
    input: typeof input === 'object' ? Buffer.from(bytesOf('input', input)) : input,
  };
}

/** Brings the monmap now, and again whenever it changes. */
export function subscription(): OutgoingMessage {
  const front = new Encoder().list(['monmap'], (what, item) => item.string(what).u64(0).u8(0)).string(hostname());
  return { type: Type.subscribe, version: 3, compatVersion: 1, front: front.finish() };
}

export function commandMessage(kind: 'command' | 'tell', fsid: string, { text, input }: Request): OutgoingMessage {
  const front = kind === 'command' ? new Encoder().bytes(PAXOS_PREFIX) : new Encoder();
  front.uuid(fsid).list([text], (each, item) => item.string(each));
  return { type: Type[kind], front: front.finish(), data: input };
}

/** Throws the monitor's failure. */
export function decodeReply({ prefix }: Request, { type, front, data: output }: Message): CommandReply {
  const decoder = new Decoder(front);
  if (type === Type.command) decoder.bytes(PAXOS_PREFIX.length);
  const result = decoder.s32();
  const status = decoder.string();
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

export function decodeMonmap(front: Buffer): Monmap {
  return decodeMonmapFile(new Decoder(front).blob());
}

export function decodeMonmapFile(bytes: Buffer): Monmap {
  return new Decoder(bytes).envelope(MONMAP_VERSION, (map) => {
    const [fsid, epoch, modified, created] = [map.uuid(), map.u32(), map.utime(), map.utime()];
    for (const _features of ['persistent', 'optional']) map.envelope(1, () => {});
    const infos = new Map(map.list(() => [map.string(), map.envelope(MONITOR_INFO_VERSION, decodeMonitor)] as const));
    const ranked = map.list(() => map.string());
    const monitors = ranked.map((name, rank) => ({ name, rank, addresses: [], priority: 0, ...infos.get(name) }));
    return { fsid, epoch, created, modified, monitors };
  });
}

function decodeMonitor(info: Decoder): Pick<MonitorInfo, 'addresses' | 'priority'> {
  info.string();
  const addresses = decodeAddresses(info).map(({ kind, host, port }) => {
    return { protocol: kind === 'v1' ? ('v1' as const) : ('v2' as const), host, port };
  });
  return { addresses, priority: info.u16() };
}
