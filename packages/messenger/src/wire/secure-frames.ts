import { createCipheriv, createDecipheriv } from 'node:crypto';
import { corruptionError, protocolError } from '../errors.js';
import { FrameReader, type FrameWriter, type Step } from './frames.js';
import type { Input } from './input.js';
import {
  HEADER_SIZE,
  LATE_COMPLETE,
  MESSAGE_TAG,
  PREAMBLE_SIZE,
  putHeader,
  putPreamble,
  type WireMessage,
} from './layout.js';
import type { Output } from './output.js';

const BLOCK = 16;
const TAG_SIZE = 16;
/** Bytes of the first segment that share the preamble's operation. */
const INLINE = 48;
const OPENING_SIZE = PREAMBLE_SIZE + INLINE;
const ZEROS = Buffer.alloc(BLOCK);
const EPILOGUE = Buffer.concat([Uint8Array.of(LATE_COMPLETE)], BLOCK);

function padded(length: number): number {
  return Math.ceil(length / BLOCK) * BLOCK;
}

function withPadding(segment: Uint8Array): Uint8Array[] {
  return [segment, ZEROS.subarray(0, padded(segment.length) - segment.length)];
}

/** One direction of AES-128-GCM. The nonce's counter goes up with every operation. */
class Direction {
  readonly #key: Buffer;
  readonly #nonce: Buffer;

  constructor(key: Buffer, nonce: Buffer) {
    this.#key = key;
    this.#nonce = Buffer.from(nonce);
  }

  encrypt(output: Output, parts: Uint8Array[]): void {
    const cipher = createCipheriv('aes-128-gcm', this.#key, this.#nonce);
    this.#advance();
    for (const part of parts) if (part.length > 0) output.append(cipher.update(part));
    cipher.final();
    output.append(cipher.getAuthTag());
  }

  /** Gives the next `length` bytes of plaintext, if their operation has arrived whole. */
  open(input: Input, length: number): Buffer | undefined {
    if (!input.take(length + TAG_SIZE)) return undefined;
    const encrypted = input.view(length + TAG_SIZE);
    const decipher = createDecipheriv('aes-128-gcm', this.#key, this.#nonce).setAuthTag(encrypted.subarray(length));
    this.#advance();
    const plain = decipher.update(encrypted.subarray(0, length));
    try {
      decipher.final();
    } catch {
      throw corruptionError('ciphertext');
    }
    return plain;
  }

  #advance(): void {
    this.#nonce.writeBigUInt64LE(BigInt.asUintN(64, this.#nonce.readBigUInt64LE(4) + 1n), 4);
  }
}

class SecureWriter implements FrameWriter {
  readonly #direction: Direction;

  constructor(direction: Direction) {
    this.#direction = direction;
  }

  control(output: Output, tag: number, payload: Uint8Array): void {
    const opening = Buffer.alloc(OPENING_SIZE);
    putPreamble(opening, 0, tag, payload.length, 0, 0, 0);
    opening.set(payload.subarray(0, INLINE), PREAMBLE_SIZE);
    this.#direction.encrypt(output, [opening]);
    if (payload.length > INLINE) this.#direction.encrypt(output, withPadding(payload.subarray(INLINE)));
  }

  message(output: Output, message: WireMessage, ackSeq: number): void {
    const { front, middle, data } = message;
    const opening = Buffer.alloc(OPENING_SIZE);
    const count = putPreamble(opening, 0, MESSAGE_TAG, HEADER_SIZE, front.length, middle.length, data.length);
    putHeader(opening, PREAMBLE_SIZE, message, ackSeq);
    this.#direction.encrypt(output, [opening]);
    if (count > 1) this.#direction.encrypt(output, [...[front, middle, data].flatMap(withPadding), EPILOGUE]);
  }
}

class SecureReader extends FrameReader {
  readonly #direction: Direction;
  #awaiting: 'opening' | 'payload' | 'segments' = 'opening';

  constructor(direction: Direction) {
    super();
    this.#direction = direction;
  }

  read(input: Input): Step {
    if (this.#awaiting === 'segments') return this.#readSegments(input);
    if (this.#awaiting === 'payload') return this.#readPayload(input);
    const opening = this.#direction.open(input, OPENING_SIZE);
    if (!opening) return 'more';
    this.readPreamble(opening, 0);
    if (this.tag === MESSAGE_TAG) {
      this.header.read(opening, PREAMBLE_SIZE);
      this.#awaiting = 'segments';
      return 'header';
    }
    this.payload = opening.subarray(PREAMBLE_SIZE, PREAMBLE_SIZE + this.headLength);
    if (this.headLength <= INLINE) return 'control';
    this.#awaiting = 'payload';
    return this.#readPayload(input);
  }

  #readPayload(input: Input): Step {
    const rest = this.#direction.open(input, padded(this.headLength) - INLINE);
    if (!rest) return 'more';
    this.payload = Buffer.concat([this.payload, rest], this.headLength);
    this.#awaiting = 'opening';
    return 'control';
  }

  #readSegments(input: Input): Step {
    if (this.count === 1) {
      this.#awaiting = 'opening';
      return 'message';
    }
    const middle = padded(this.lengths.front);
    const data = middle + padded(this.lengths.middle);
    const epilogue = data + padded(this.lengths.data);
    const plain = this.#direction.open(input, epilogue + BLOCK);
    if (!plain) return 'more';
    this.#awaiting = 'opening';
    this.front = plain.subarray(0, this.lengths.front);
    this.middle = plain.subarray(middle, middle + this.lengths.middle);
    this.data = plain.subarray(data, data + this.lengths.data);
    return this.isAborted(plain[epilogue] as number) ? 'aborted' : 'message';
  }
}

/** Secure mode's framing for one end of a connection, from the secret that authentication gave both. */
export function secureFrames(secret: Buffer, role: 'client' | 'server'): { reader: FrameReader; writer: FrameWriter } {
  if (secret.length < 40) throw protocolError(`secure mode with a connection secret of ${secret.length} bytes`);
  const key = secret.subarray(0, 16);
  const toClient = new Direction(key, secret.subarray(16, 28));
  const toServer = new Direction(key, secret.subarray(28, 40));
  const [inward, outward] = role === 'client' ? [toClient, toServer] : [toServer, toClient];
  return { reader: new SecureReader(inward), writer: new SecureWriter(outward) };
}
