import { hex, protocolError } from '../errors.js';
import { type Control, encodeControl } from './control.js';
import { CrcReader, crcWriter } from './crc-frames.js';
import type { FrameReader, FrameWriter, Step } from './frames.js';
import { Input } from './input.js';
import { BANNER, BANNER_PREFIX, bannerError, REVISION_1, type WireMessage } from './layout.js';
import { Output, type Slab } from './output.js';
import { secureFrames } from './secure-frames.js';

/** The raw bytes of a connection's start, over which both ends sign. */
export interface Transcript {
  sent: Buffer;
  received: Buffer;
}

/**
 * One connection's bytes to frames and back, with no I/O. Whoever writes must call `take` before any other codec
 * with the same `Output` is written to.
 */
export class Codec {
  reader: FrameReader = new CrcReader();
  #writer: FrameWriter = crcWriter;
  readonly input = new Input();
  readonly #output: Output;
  /** The length of the banner's payload once its prefix has been read, and -1 after the whole banner. */
  #bannerLength: number | undefined;
  #recording: { sent: Buffer[]; received: Buffer[] } | undefined = { sent: [], received: [] };
  readonly #held: Slab[] = [];

  constructor(output = new Output()) {
    this.#output = output;
  }

  /** The bytes are only borrowed, until `input.keep`. */
  push(chunk: Buffer, length = chunk.length): void {
    this.#recording?.received.push(Buffer.from(chunk.subarray(0, length)));
    this.input.push(chunk, length);
  }

  read(): Step | 'banner' {
    return this.#bannerLength === -1 ? this.reader.read(this.input) : this.#readBanner();
  }

  writeBanner(): void {
    this.#output.append(BANNER);
  }

  writeControl(frame: Control): void {
    const { tag, payload } = encodeControl(frame);
    this.#writer.control(this.#output, tag, payload);
  }

  writeMessage(message: WireMessage, ackSeq: number): void {
    this.#writer.message(this.#output, message, ackSeq, this.reader.isExtended);
  }

  /** What has been written since the last call. */
  take(): Uint8Array[] {
    const pieces = this.#output.take(this.#held);
    this.#recording?.sent.push(Buffer.concat(pieces));
    return pieces;
  }

  /** Says that nothing needs what `take` has given any more. */
  release(): void {
    this.#output.release(this.#held);
  }

  /** Gives what has been taken and what has been read so far, and records no more. */
  endTranscript(): Transcript {
    const { sent = [], received = [] } = this.#recording ?? {};
    this.#recording = undefined;
    return { sent: Buffer.concat(sent), received: Buffer.concat(received, this.input.received - this.input.unread) };
  }

  /** Encrypts from the next frame on, in both directions. */
  secure(secret: Buffer, role: 'client' | 'server'): void {
    ({ reader: this.reader, writer: this.#writer } = secureFrames(secret, role));
  }

  #readBanner(): 'more' | 'banner' {
    if (this.#bannerLength === undefined) {
      // Checked on what has come so far: a v1 peer sends 9 bytes and then waits.
      const opening = Buffer.concat(this.#recording?.received ?? []).subarray(0, BANNER_PREFIX.length);
      if (!opening.equals(BANNER_PREFIX.subarray(0, opening.length))) throw bannerError(opening);
      if (!this.input.take(10)) return 'more';
      this.#bannerLength = this.input.view(10).readUInt16LE(BANNER_PREFIX.length);
    }
    const length = this.#bannerLength;
    if (!this.input.take(length)) return 'more';
    const bytes = this.input.view(length);
    if (length < 16) throw protocolError(`a banner with a payload of ${length} bytes`);
    if ((bytes.readBigUInt64LE(0) & REVISION_1) === 0n) throw protocolError('it has only revision 2.0, and not 2.1');
    const unmet = bytes.readBigUInt64LE(8) & ~REVISION_1;
    if (unmet !== 0n) throw protocolError(`its banner requires the unknown bits ${hex(unmet)}`);
    this.#bannerLength = -1;
    return 'banner';
  }
}
