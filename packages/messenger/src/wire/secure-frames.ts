import { createCipheriv, createDecipheriv } from 'node:crypto';
import { corruptionError, protocolError } from '../errors.js';
import type { Input } from './input.js';
import {
  type Frame,
  fieldsOf,
  HEADER_SIZE,
  LATE_COMPLETE,
  lastStep,
  MESSAGE_TAG,
  PREAMBLE_SIZE,
  putHeader,
  putPreamble,
  SEGMENTS,
  type Step,
} from './layout.js';
import { copyOf } from './memory.js';
import type { FrameWriter, Output } from './output.js';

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

  *decrypt(input: Input, length: number): Generator<'more', Buffer> {
    const encrypted = yield* input.read(length + TAG_SIZE);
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

function secureWriter(direction: Direction): FrameWriter {
  return {
    control(output, tag, payload) {
      const opening = fieldsOf(Buffer.alloc(OPENING_SIZE));
      putPreamble(opening, 0, tag, payload.length);
      opening.bytes.set(payload.subarray(0, INLINE), PREAMBLE_SIZE);
      direction.encrypt(output, [opening.bytes]);
      if (payload.length > INLINE) direction.encrypt(output, withPadding(payload.subarray(INLINE)));
    },

    message(output, message, ackSeq) {
      const { front, middle, data } = message;
      const opening = fieldsOf(Buffer.alloc(OPENING_SIZE));
      const count = putPreamble(opening, 0, MESSAGE_TAG, HEADER_SIZE, message);
      putHeader(opening.fields, PREAMBLE_SIZE, message, ackSeq);
      direction.encrypt(output, [opening.bytes]);
      if (count > 1) direction.encrypt(output, [...[front, middle, data].flatMap(withPadding), EPILOGUE]);
    },
  };
}

function* readSecureFrames(direction: Direction, input: Input, frame: Frame): Generator<Step, never> {
  for (;;) {
    const opening = fieldsOf(yield* direction.decrypt(input, OPENING_SIZE));
    frame.readPreamble(opening, 0);
    const { headLength, lengths } = frame;
    if (frame.tag !== MESSAGE_TAG) {
      const rest = headLength > INLINE ? [yield* direction.decrypt(input, padded(headLength) - INLINE)] : [];
      frame.payload = Buffer.concat([opening.bytes.subarray(PREAMBLE_SIZE), ...rest], headLength);
      yield 'control';
      continue;
    }
    frame.readHeader(opening.fields, PREAMBLE_SIZE);
    yield 'header';
    const size = lengths.reduce((total, length) => total + padded(length), BLOCK);
    let plain = frame.count > 1 ? yield* direction.decrypt(input, size) : EPILOGUE;
    for (const index of SEGMENTS) {
      frame.segments[index] = copyOf(plain.subarray(0, lengths[index]));
      plain = plain.subarray(padded(lengths[index]));
    }
    yield lastStep(plain.readUInt8());
  }
}

/** Secure mode's framing, from the secret that authentication gave both ends. Only a dialer uses it, towards Ceph. */
export function secureFrames(
  secret: Buffer,
  input: Input,
  frame: Frame,
): { reader: Iterator<Step, never>; writer: FrameWriter } {
  if (secret.length < 40) throw protocolError(`secure mode with a connection secret of ${secret.length} bytes`);
  const key = secret.subarray(0, 16);
  const reader = readSecureFrames(new Direction(key, secret.subarray(16, 28)), input, frame);
  return { reader, writer: secureWriter(new Direction(key, secret.subarray(28, 40))) };
}
