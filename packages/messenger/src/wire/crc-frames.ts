import { corruptionError } from '../errors.js';
import { crc, SEGMENT_SEED, segmentCrc } from './crc.js';
import { FrameReader, type FrameWriter, type Step } from './frames.js';
import type { Input } from './input.js';
import {
  get32,
  HEADER_SIZE,
  LATE_COMPLETE,
  MESSAGE_TAG,
  PREAMBLE_SIZE,
  put32,
  putHeader,
  putPreamble,
} from './layout.js';

const EPILOGUE_SIZE = 13;

export const crcWriter: FrameWriter = {
  control(output, tag, payload) {
    const start = output.reserve(PREAMBLE_SIZE);
    putPreamble(output.bytes, start, tag, payload.length, 0, 0, 0);
    if (payload.length === 0) return;
    output.append(payload);
    const end = output.reserve(4);
    put32(output.bytes, end, segmentCrc(payload));
  },

  message(output, message, ackSeq) {
    const { front, middle, data } = message;
    const start = output.reserve(PREAMBLE_SIZE + HEADER_SIZE + 4);
    const { bytes: slab } = output;
    const count = putPreamble(slab, start, MESSAGE_TAG, HEADER_SIZE, front.length, middle.length, data.length);
    const header = start + PREAMBLE_SIZE;
    putHeader(slab, header, message, ackSeq);
    put32(slab, header + HEADER_SIZE, crc(SEGMENT_SEED, slab, header, header + HEADER_SIZE));
    if (count === 1) return;
    // A request's buffers are the caller's again once it times out, and a connection cannot give back a queued write.
    output.append(front, message.isRequest);
    output.append(middle, message.isRequest);
    output.append(data, message.isRequest);
    const end = output.reserve(EPILOGUE_SIZE);
    output.bytes[end] = LATE_COMPLETE;
    put32(output.bytes, end + 1, segmentCrc(front));
    put32(output.bytes, end + 5, count > 2 ? segmentCrc(middle) : 0);
    put32(output.bytes, end + 9, count > 3 ? segmentCrc(data) : 0);
  },
};

export class CrcReader extends FrameReader {
  #awaiting: 'preamble' | 'head' | 'front' | 'middle' | 'data' | 'epilogue' = 'preamble';

  read(input: Input): Step {
    if (this.#awaiting === 'preamble') {
      if (!input.take(PREAMBLE_SIZE)) return 'more';
      this.readPreamble(input.buffer, input.at);
      if (this.headLength === 0) return 'control';
      this.#awaiting = 'head';
    }
    return this.#awaiting === 'head' ? this.#readHead(input) : this.#readSegments(input);
  }

  #readHead(input: Input): Step {
    if (!input.take(this.headLength + 4)) return 'more';
    const { buffer, at } = input;
    const end = at + this.headLength;
    if (crc(SEGMENT_SEED, buffer, at, end) !== get32(buffer, end)) throw corruptionError('first segment');
    if (this.tag !== MESSAGE_TAG) {
      this.payload = input.view(this.headLength);
      this.#awaiting = 'preamble';
      return 'control';
    }
    this.header.read(buffer, at);
    this.#awaiting = 'front';
    return 'header';
  }

  #readSegments(input: Input): Step {
    if (this.#awaiting === 'front') {
      if (!input.take(this.frontLength)) return 'more';
      if (this.frontLength > 0) this.front = input.view(this.frontLength);
      this.#awaiting = 'middle';
    }
    if (this.#awaiting === 'middle') {
      if (!input.take(this.middleLength)) return 'more';
      if (this.middleLength > 0) this.middle = input.view(this.middleLength);
      this.#awaiting = 'data';
    }
    if (this.#awaiting === 'data') {
      if (!input.take(this.dataLength)) return 'more';
      if (this.dataLength > 0) this.data = input.view(this.dataLength);
      this.#awaiting = 'epilogue';
    }
    if (this.count > 1 && !input.take(EPILOGUE_SIZE)) return 'more';
    this.#awaiting = 'preamble';
    if (this.count === 1) return 'message';
    const { buffer, at } = input;
    if (this.isAborted(buffer[at] as number)) return 'aborted';
    if (segmentCrc(this.front) !== get32(buffer, at + 1)) throw corruptionError('front segment');
    if (this.count > 2 && segmentCrc(this.middle) !== get32(buffer, at + 5)) throw corruptionError('middle segment');
    if (this.count > 3 && segmentCrc(this.data) !== get32(buffer, at + 9)) throw corruptionError('data segment');
    return 'message';
  }
}
