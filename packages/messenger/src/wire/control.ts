import { protocolError } from '../errors.js';
import { Decoder, Encoder } from './encoding.js';
import { codeOfType, entityTypeOf } from './entity.js';
import {
  decodeAddress,
  decodeAddresses,
  type EntityAddress,
  encodeAddress,
  encodeAddresses,
} from './entity-address.js';

interface Field<Value> {
  write(encoder: Encoder, value: Value): unknown;
  read(decoder: Decoder): Value;
}

function field<Value>(write: Field<Value>['write'], read: Field<Value>['read']): Field<Value> {
  return { write, read };
}

function readCounter(decoder: Decoder): number {
  const value = decoder.u64();
  // Leaves room to count on from any value that a peer names.
  if (value > 2n ** 52n) throw protocolError(`the sequence number ${value}`);
  return Number(value);
}

// biome-ignore format: a table
const is = {
  bool: field<boolean>((to, value) => to.bool(value), (from) => from.bool()),
  u32: field<number>((to, value) => to.u32(value), (from) => from.u32()),
  s32: field<number>((to, value) => to.s32(value), (from) => from.s32()),
  u64: field<bigint>((to, value) => to.u64(value), (from) => from.u64()),
  s64: field<bigint>((to, value) => to.s64(value), (from) => from.s64()),
  counter: field<number>((to, value) => to.u64(value), readCounter),
  blob: field<Buffer>((to, value) => to.blob(value), (from) => from.blob()),
  digest: field<Buffer>((to, value) => to.bytes(value), (from) => from.bytes(32)),
  numbers: field<number[]>((to, list) => to.list(list, (item) => to.u32(item)), (from) => from.list(() => from.u32())),
  lossyFlag: field<boolean>((to, value) => to.u64(value ? 1 : 0), (from) => (from.u64() & 1n) === 1n),
  entityType: field<string>((to, value) => to.u8(codeOfType(value)), (from) => entityTypeOf(from.u8())),
  address: field<EntityAddress>(encodeAddress, (from) => decodeAddress(from)),
  addresses: field<EntityAddress[]>(encodeAddresses, decodeAddresses),
};

const features = { supported: is.u64, required: is.u64 };
const ident = { gid: is.s64, globalSeq: is.counter, ...features, lossy: is.lossyFlag, cookie: is.u64 };
const cookies = { clientCookie: is.u64, serverCookie: is.u64 };
const sequences = { globalSeq: is.counter, connectSeq: is.counter, received: is.counter };
const timestamp = { seconds: is.u32, nanoseconds: is.u32 };

/** Each control frame's tag, and its fields in their order on the wire. */
const FRAMES = {
  HELLO: [1, { entityType: is.entityType, peerAddress: is.address }],
  AUTH_REQUEST: [2, { method: is.u32, modes: is.numbers, payload: is.blob }],
  AUTH_BAD_METHOD: [3, { method: is.u32, result: is.s32, methods: is.numbers, modes: is.numbers }],
  AUTH_REPLY_MORE: [4, { payload: is.blob }],
  AUTH_REQUEST_MORE: [5, { payload: is.blob }],
  AUTH_DONE: [6, { globalId: is.u64, mode: is.u32, payload: is.blob }],
  AUTH_SIGNATURE: [7, { signature: is.digest }],
  CLIENT_IDENT: [8, { addresses: is.addresses, target: is.address, ...ident }],
  SERVER_IDENT: [9, { addresses: is.addresses, ...ident }],
  IDENT_MISSING_FEATURES: [10, { features: is.u64 }],
  SESSION_RECONNECT: [11, { addresses: is.addresses, ...cookies, ...sequences }],
  SESSION_RESET: [12, { full: is.bool }],
  SESSION_RETRY: [13, { connectSeq: is.counter }],
  SESSION_RETRY_GLOBAL: [14, { globalSeq: is.counter }],
  SESSION_RECONNECT_OK: [15, { received: is.counter }],
  WAIT: [16, {}],
  KEEPALIVE2: [18, timestamp],
  KEEPALIVE2_ACK: [19, timestamp],
  ACK: [20, { received: is.counter }],
} as const;

type Kind = keyof typeof FRAMES;
type Values<Fields> = { -readonly [Name in keyof Fields]: Fields[Name] extends Field<infer Value> ? Value : never };

export type Control<Which extends Kind = Kind> = {
  [Name in Which]: { kind: Name } & Values<(typeof FRAMES)[Name][1]>;
}[Which];

const layouts = Object.entries(FRAMES).map(([kind, [tag, fields]]) => {
  return { kind, tag: tag as number, fields: Object.entries(fields) as [string, Field<unknown>][] };
});
type Layout = (typeof layouts)[number];
const byKind = new Map(layouts.map((layout) => [layout.kind, layout]));
const byTag = new Map(layouts.map((layout) => [layout.tag, layout]));

export function encodeControl(frame: Control): { tag: number; payload: Buffer } {
  const { tag, fields } = byKind.get(frame.kind) as Layout;
  const encoder = new Encoder();
  for (const [name, { write }] of fields) write(encoder, (frame as Record<string, unknown>)[name]);
  return { tag, payload: encoder.finish() };
}

/** The frame's reader has already refused unknown tags. */
export function decodeControl(tag: number, payload: Buffer): Control {
  const { kind, fields } = byTag.get(tag) as Layout;
  const decoder = new Decoder(payload);
  const frame: Record<string, unknown> = { kind };
  for (const [name, { read }] of fields) frame[name] = read(decoder);
  return frame as Control;
}

export function unexpectedFrame({ kind }: Control): Error {
  return protocolError(`${kind} out of turn`);
}

/** An exchange of control frames. Each `yield` waits for the peer's next one, and what it throws fails the connection. */
export type Exchange<Result> = Generator<void, Result, Control>;

export function* expectFrame<Which extends Kind>(...kinds: Which[]): Exchange<Control<Which>> {
  const frame = yield;
  if (!kinds.includes(frame.kind as Which)) throw unexpectedFrame(frame);
  return frame as Control<Which>;
}
