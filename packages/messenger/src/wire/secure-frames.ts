import { createCipheriv, createDecipheriv } from 'node:crypto';
import { corruptionError, protocolError } from '../errors.js';
import { u64 } from './encoding.js';
import type { Input } from './input.js';
import type { Frame, Reader } from './layout.js';
import { fieldsOf, headerSize, LATE_COMPLETE, PREAMBLE_SIZE, putHeader, putPreamble } from './layout.js';
import { copyOf } from './memory.js';
import type { FrameWriter, Output } from './output.js';

const BLOCK = 16;
const TAG_SIZE = 16;
/** Bytes of the first segment that share the preamble's operation. */
const INLINE = 48;
const OPENING_SIZE = PREAMBLE_SIZE + INLINE;
const EPILOGUE = Buffer.of(LATE_COMPLETE);

function padded(length: number): number {
  return Math.ceil(length / BLOCK) * BLOCK;
}

/** Gives the key and nonce of each operation of AES-128-GCM in one direction. The nonce's counter goes up with each. */
type Direction = () => [key: Buffer, nonce: Buffer];

function directionAt(secret: Buffer, offset: number): Direction {
  const [key, salt] = [secret.subarray(0, 16), secret.subarray(offset, offset + 4)];
  let counter = secret.readBigUInt64LE(offset + 4);
  return () => [key, Buffer.concat([salt, u64(BigInt.asUintN(64, counter++))])];
}

function encrypt(direction: Direction, output: Output, parts: Uint8Array[]): void {
  const cipher = createCipheriv('aes-128-gcm', ...direction());
  for (const part of parts) output.append(cipher.update(Buffer.concat([part], padded(part.length))));
  cipher.final();
  output.append(cipher.getAuthTag());
}

function* decrypt(direction: Direction, input: Input, length: number): Generator<'more', Buffer> {
  const encrypted = yield* input.read(length + TAG_SIZE);
  const decipher = createDecipheriv('aes-128-gcm', ...direction()).setAuthTag(encrypted.subarray(length));
  try {
    return Buffer.concat([decipher.update(encrypted.subarray(0, length)), decipher.final()]);
  } catch {
    throw corruptionError('ciphertext');
  }
}

function secureWriter(direction: Direction): FrameWriter {
  const opening = fieldsOf(Buffer.alloc(OPENING_SIZE));
  return {
    control(output, tag, payload) {
      putPreamble(opening, 0, tag, payload.length);
      opening.bytes.fill(0, PREAMBLE_SIZE).set(payload.subarray(0, INLINE), PREAMBLE_SIZE);
      encrypt(direction, output, [opening.bytes]);
      if (payload.length > INLINE) encrypt(direction, output, [payload.subarray(INLINE)]);
    },

    message(output, message, ackSeq) {
      const { front, middle, data } = message;
      opening.bytes.fill(0);
      putHeader(opening, 0, message, headerSize(message), ackSeq);
      encrypt(direction, output, [opening.bytes]);
      if (front.length + middle.length + data.length > 0) encrypt(direction, output, [front, middle, data, EPILOGUE]);
    },
  };
}

function* readSecureFrames(direction: Direction, input: Input, frame: Frame): Reader {
  for (;;) {
    const opening = fieldsOf(yield* decrypt(direction, input, OPENING_SIZE));
    frame.readPreamble(opening, 0);
    const { headLength, lengths } = frame;
    if (!frame.isMessage) {
      const rest = headLength > INLINE ? [yield* decrypt(direction, input, padded(headLength) - INLINE)] : [];
      frame.payload = Buffer.concat([opening.bytes.subarray(PREAMBLE_SIZE), ...rest], headLength);
      yield 'control';
      continue;
    }
    frame.readHeader(opening.fields, PREAMBLE_SIZE);
    yield 'header';
    const size = lengths.reduce((total, length) => total + padded(length), BLOCK);
    let plain = frame.count > 1 ? yield* decrypt(direction, input, size) : EPILOGUE;
    for (const [index, length] of lengths.entries()) {
      frame.segments[index] = copyOf(plain.subarray(0, length));
      plain = plain.subarray(padded(length));
    }
    yield frame.end(plain.readUInt8());
  }
}

/** Secure mode's framing, from the secret that authentication gave both ends. Only a dialer uses it, towards Ceph. */
export function secureFrames(secret: Buffer, input: Input, frame: Frame): [Reader, FrameWriter] {
  if (secret.length < 40) throw protocolError(`secure mode with a connection secret of ${secret.length} bytes`);
  return [readSecureFrames(directionAt(secret, 16), input, frame), secureWriter(directionAt(secret, 28))];
}
