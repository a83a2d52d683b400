import { protocolError } from '../errors.js';

type Integer = 'UInt8' | 'UInt16LE' | 'Int16LE' | 'UInt32LE' | 'Int32LE' | 'BigUInt64LE' | 'BigInt64LE';

/** Writes Ceph's encoding: little-endian, unpadded, with u32 lengths and counts. */
export class Encoder {
  readonly #parts: Uint8Array[] = [];
  readonly u8 = this.#integer(1, 'UInt8');
  readonly u16 = this.#integer(2, 'UInt16LE');
  readonly s16 = this.#integer(2, 'Int16LE');
  readonly u32 = this.#integer(4, 'UInt32LE');
  readonly s32 = this.#integer(4, 'Int32LE');
  readonly u64 = this.#integer(8, 'BigUInt64LE');
  readonly s64 = this.#integer(8, 'BigInt64LE');

  bool(value: boolean): this {
    return this.u8(value ? 1 : 0);
  }

  /** With no length before them. */
  bytes(value: Uint8Array): this {
    this.#parts.push(value);
    return this;
  }

  blob(value: Uint8Array): this {
    return this.u32(value.length).bytes(value);
  }

  string(value: string): this {
    return this.blob(Buffer.from(value));
  }

  /** Also a map, whose items are a key and then its value. */
  list<Item>(items: readonly Item[], write: (item: Item, encoder: this) => unknown): this {
    this.u32(items.length);
    for (const item of items) write(item, this);
    return this;
  }

  uuid(text: string): this {
    return this.bytes(Buffer.from(text.replaceAll('-', ''), 'hex'));
  }

  /** A versioned body, which `compat` and later versions can read. */
  envelope(version: number, compat: number, write: (body: Encoder) => unknown): this {
    const body = new Encoder();
    write(body);
    return this.u8(version).u8(compat).blob(body.finish());
  }

  finish(): Buffer {
    return Buffer.concat(this.#parts);
  }

  #integer(size: number, kind: Integer): (value: number | bigint) => this {
    return (value) => {
      const bytes = Buffer.alloc(size);
      bytes[`write${kind}`]((size === 8 ? BigInt(value) : value) as never);
      return this.bytes(bytes);
    };
  }
}

/** Reads Ceph's encoding. Input that ends early is `ERR_VERBLINE_PROTOCOL`. */
export class Decoder {
  #rest: Buffer;
  readonly u8 = (): number => this.bytes(1).readUInt8();
  readonly u16 = (): number => this.bytes(2).readUInt16LE();
  readonly u32 = (): number => this.bytes(4).readUInt32LE();
  readonly s32 = (): number => this.bytes(4).readInt32LE();
  readonly u64 = (): bigint => this.bytes(8).readBigUInt64LE();
  readonly s64 = (): bigint => this.bytes(8).readBigInt64LE();

  constructor(buffer: Buffer) {
    this.#rest = buffer;
  }

  get remaining(): number {
    return this.#rest.length;
  }

  bool(): boolean {
    return this.u8() !== 0;
  }

  bytes(length: number): Buffer {
    const rest = this.#rest;
    if (length > rest.length) throw protocolError(`a field of ${length} bytes where ${rest.length} are left`);
    this.#rest = rest.subarray(length);
    return rest.subarray(0, length);
  }

  blob(): Buffer {
    return this.bytes(this.u32());
  }

  string(): string {
    return this.blob().toString();
  }

  /** Also a map, whose items are a key and then its value. */
  list<Item>(read: (decoder: this) => Item): Item[] {
    const count = this.u32();
    if (count > this.remaining) throw protocolError(`a list of ${count} items in ${this.remaining} bytes`);
    return Array.from({ length: count }, () => read(this));
  }

  /** To the millisecond. */
  utime(): Date {
    return new Date(this.u32() * 1000 + this.u32() / 1e6);
  }

  uuid(): string {
    return this.bytes(16)
      .toString('hex')
      .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  }

  /** Reads a versioned body, of which we know up to version `known`, and skips what `read` leaves. */
  envelope<Value>(known: number, read: (body: Decoder, version: number) => Value): Value {
    const version = this.u8();
    const compat = this.u8();
    if (compat > known) throw protocolError(`an encoding that needs version ${compat}, where we know ${known}`);
    return read(new Decoder(this.blob()), version);
  }
}
