// Ceph's encoding: little-endian, unpadded, with u32 lengths and counts.
import { protocolError } from '../errors.js';

/** What is left to read, and the version of the envelope that it is in. */
export type Cursor = { rest: Buffer; version?: number };
/** One description for both directions. Calling it gives a value's bytes. */
export type Codec<Value> = ((value: Value) => Buffer) & { read(from: Cursor): Value };
export type ValueOf<Of> = Of extends Codec<infer Value> ? Value : never;
type Integer = 'UInt8' | 'UInt16LE' | 'UInt32LE' | 'Int32LE' | 'BigUInt64LE' | 'BigInt64LE';
type Values<Fields> = { [Name in keyof Fields]: ValueOf<Fields[Name]> };

export function codec<Value>(ways: { write(value: Value): Buffer; read(from: Cursor): Value }): Codec<Value> {
  return Object.assign(ways.write, { read: ways.read });
}

/** Input that ends early is `ERR_VERBLINE_PROTOCOL`. */
export function take(from: Cursor, length: number): Buffer {
  const { rest } = from;
  if (length > rest.length) throw protocolError(`a field of ${length} bytes where ${rest.length} are left`);
  from.rest = rest.subarray(length);
  return rest.subarray(0, length);
}

function integer<Value>(size: number, kind: Integer): Codec<Value> {
  const write = (value: Value): Buffer => {
    const bytes = Buffer.alloc(size);
    bytes[`write${kind}`](value as never);
    return bytes;
  };
  return codec({ write, read: (from) => take(from, size)[`read${kind}`]() as Value });
}

export const u8 = integer<number>(1, 'UInt8');
export const u16 = integer<number>(2, 'UInt16LE');
export const u32 = integer<number>(4, 'UInt32LE');
export const s32 = integer<number>(4, 'Int32LE');
export const u64 = integer<bigint>(8, 'BigUInt64LE');
export const s64 = integer<bigint>(8, 'BigInt64LE');
export const blob = codec<Buffer>({
  write: (bytes) => Buffer.concat([u32(bytes.length), bytes]),
  read: (from) => take(from, u32.read(from)),
});
export const bool = convert<number, boolean>(u8, { to: Number, from: Boolean });
export const text = convert<Buffer, string>(blob, { to: Buffer.from, from: String });
/** A versioned body, which `compat` and later versions can read. */
export const envelope = struct({ version: u8, compat: u8, body: blob });

/** So many bytes, with no length before them. */
export function fixed(length: number): Codec<Buffer> {
  return codec({ write: (bytes) => bytes, read: (from) => take(from, length) });
}

/** A value that travels as another. `from` throws for one that is not allowed. */
export function convert<Raw, Value>(raw: Codec<Raw>, ways: { to(value: Value): Raw; from(raw: Raw): Value }) {
  return codec<Value>({ write: (value) => raw(ways.to(value)), read: (from) => ways.from(raw.read(from)) });
}

/** Also a map, whose items are a key and then its value. */
export function listOf<Item>(item: Codec<Item>): Codec<Item[]> {
  const read = (from: Cursor): Item[] => {
    const length = u32.read(from);
    if (length > from.rest.length) throw protocolError(`a list of ${length} items in ${from.rest.length} bytes`);
    return Array.from({ length }, () => item.read(from));
  };
  return codec({ write: (items) => Buffer.concat([u32(items.length), ...items.map(item)]), read });
}

/** The fields in their order on the wire. */
export function struct<Fields extends object>(fields: Fields): Codec<Values<Fields>> {
  const entries = Object.entries(fields) as [keyof Fields, Codec<unknown>][];
  return codec({
    write: (value) => Buffer.concat(entries.map(([name, field]) => field(value[name]))),
    read: (from) => Object.fromEntries(entries.map(([name, field]) => [name, field.read(from)])) as Values<Fields>,
  });
}

/** A body in an envelope, of which we know up to version `known`. What later versions add is skipped. */
export function versioned<Value>(known: number, body: Codec<Value>, versionOf = (_: Value) => known): Codec<Value> {
  const from = ({ version, compat, body: rest }: ValueOf<typeof envelope>): Value => {
    if (compat > known) throw protocolError(`an encoding that needs version ${compat}, where we know ${known}`);
    return body.read({ rest, version });
  };
  return convert(envelope, { to: (value) => ({ version: versionOf(value), compat: 1, body: body(value) }), from });
}
