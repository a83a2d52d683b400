import { protocolError } from '../errors.js';
import { blob, bool, convert, fixed, listOf, s32, s64, struct, u32, u64, type ValueOf } from './encoding.js';
import { entityType } from './entity.js';
import { addressVector as addresses, entityAddress } from './entity-address.js';

function checkCounter(value: bigint): number {
  // Leaves room to count on from any value that a peer names.
  if (value > 2n ** 52n) throw protocolError(`the sequence number ${value}`);
  return Number(value);
}

const counter = convert(u64, { to: (value: number) => BigInt(value), from: checkCounter });
const lossy = convert(u64, { to: (isLossy: boolean) => BigInt(isLossy), from: (flags) => (flags & 1n) === 1n });
const ident = { gid: s64, globalSeq: counter, supported: u64, required: u64, lossy, cookie: u64 };
const sequences = { globalSeq: counter, connectSeq: counter, received: counter };
export const timestamp = struct({ seconds: u32, nanoseconds: u32 });

/** Each control frame's tag and payload. */
const FRAMES = {
  HELLO: [1, struct({ entityType, peerAddress: entityAddress })],
  AUTH_REQUEST: [2, struct({ method: u32, modes: listOf(u32), payload: blob })],
  AUTH_BAD_METHOD: [3, struct({ method: u32, result: s32, methods: listOf(u32), modes: listOf(u32) })],
  AUTH_REPLY_MORE: [4, struct({ payload: blob })],
  AUTH_REQUEST_MORE: [5, struct({ payload: blob })],
  AUTH_DONE: [6, struct({ globalId: u64, mode: u32, payload: blob })],
  AUTH_SIGNATURE: [7, struct({ signature: fixed(32) })],
  CLIENT_IDENT: [8, struct({ addresses, target: entityAddress, ...ident })],
  SERVER_IDENT: [9, struct({ addresses, ...ident })],
  IDENT_MISSING_FEATURES: [10, struct({ features: u64 })],
  SESSION_RECONNECT: [11, struct({ addresses, clientCookie: u64, serverCookie: u64, ...sequences })],
  SESSION_RESET: [12, struct({ full: bool })],
  SESSION_RETRY: [13, struct({ connectSeq: counter })],
  SESSION_RETRY_GLOBAL: [14, struct({ globalSeq: counter })],
  SESSION_RECONNECT_OK: [15, struct({ received: counter })],
  WAIT: [16, struct({})],
  KEEPALIVE2: [18, timestamp],
  KEEPALIVE2_ACK: [19, timestamp],
  ACK: [20, struct({ received: counter })],
} as const;

type Kind = keyof typeof FRAMES;
export type Body<Which extends Kind> = ValueOf<(typeof FRAMES)[Which][1]>;
export type Control<Which extends Kind = Kind> = { [Name in Which]: { kind: Name } & Body<Name> }[Which];

const KINDS = new Map<number, string>(Object.entries(FRAMES).map(([kind, [tag]]) => [tag, kind]));

export function encodeControl(frame: Control): { tag: number; payload: Buffer } {
  const [tag, body] = FRAMES[frame.kind];
  return { tag, payload: body(frame as never) };
}

/** The frame's reader has already refused unknown tags. */
export function decodeControl(tag: number, payload: Buffer): Control {
  const kind = KINDS.get(tag) as Kind;
  return { kind, ...FRAMES[kind][1].read({ rest: payload }) } as Control;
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
