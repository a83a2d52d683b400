import { protocolError } from '../errors.js';

/** Writes Ceph's encoding: little-endian, unpadded, with u32 lengths and counts. */
export class Encoder {
  #buffer = Buffer.alloc(128);
  #length = 0;

  u8(value: number): this {
    return this.#put(1, (at) => this.#buffer.writeUInt8(value, at));
  }

  bool(value: boolean): this {
    return this.u8(value ? 1 : 0);
  }

  u16(value: number): this {
    return this.#put(2, (at) => this.#buffer.writeUInt16LE(value, at));
  }

  s16(value: number): this {
    return this.#put(2, (at) => this.#buffer.writeInt16LE(value, at));
  }

  u32(value: number): this {
    return this.#put(4, (at) => this.#buffer.writeUInt32LE(value, at));
  }

  s32(value: number): this {
    return this.#put(4, (at) => this.#buffer.writeInt32LE(value, at));
  }

  u64(value: bigint | number): this {
    return this.#put(8, (at) => this.#buffer.writeBigUInt64LE(BigInt(value), at));
  }

  s64(value: bigint | number): this {
    return this.#put(8, (at) => this.#buffer.writeBigInt64LE(BigInt(value), at));
  }

  /** With no length before them. */
  bytes(value: Uint8Array): this {
    return this.#put(value.length, (at) => this.#buffer.set(value, at));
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
    return this.#buffer.subarray(0, this.#length);
  }

  #put(size: number, write: (at: number) => unknown): this {
    const end = this.#length + size;
    if (end > this.#buffer.length) this.#buffer = Buffer.concat([this.#buffer], end * 2);
    write(this.#length);
    this.#length = end;
    return this;
  }
}

/** Reads Ceph's encoding. Input that ends early is `ERR_VERBLINE_PROTOCOL`. */
export class Decoder {
  readonly #buffer: Buffer;
  #offset = 0;

  constructor(buffer: Buffer) {
    this.#buffer = buffer;
  }

  get remaining(): number {
    return this.#buffer.length - this.#offset;
  }

  u8(): number {
    return this.#buffer.readUInt8(this.#take(1));
  }

  bool(): boolean {
    return this.u8() !== 0;
  }

  u16(): number {
    return this.#buffer.readUInt16LE(this.#take(2));
  }

  s16(): number {
    return this.#buffer.readInt16LE(this.#take(2));
  }

  u32(): number {
    return this.#buffer.readUInt32LE(this.#take(4));
  }

  s32(): number {
    return this.#buffer.readInt32LE(this.#take(4));
  }

  u64(): bigint {
    return this.#buffer.readBigUInt64LE(this.#take(8));
  }

  s64(): bigint {
    return this.#buffer.readBigInt64LE(this.#take(8));
  }

  bytes(length: number): Buffer {
    const at = this.#take(length);
    return this.#buffer.subarray(at, at + length);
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
    const hex = this.bytes(16).toString('hex');
    return hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  }

  /** Reads a versioned body, of which we know up to version `known`, and skips what `read` leaves. */
  envelope<Value>(known: number, read: (body: Decoder, version: number) => Value): Value {
    const version = this.u8();
    const compat = this.u8();
    if (compat > known) throw protocolError(`an encoding that needs version ${compat}, where we know ${known}`);
    return read(new Decoder(this.blob()), version);
  }

  #take(size: number): number {
    if (size > this.remaining) throw protocolError(`a field of ${size} bytes where ${this.remaining} are left`);
    this.#offset += size;
    return this.#offset - size;
  }
}
