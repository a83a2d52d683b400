import { corruptionError } from '../errors.js';
import { crc, SEGMENT_SEED, segmentCrc } from './crc.js';
import { FrameReader, type FrameWriter, type Step } from './frames.js';
import { allocateSegment, type Input } from './input.js';
import {
  EMPTY,
  FIRST_CHUNK,
  get32,
  HEADER_SIZE,
  IEEE_CRC,
  LATE_COMPLETE,
  LENGTHS_SIZE,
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

  message(output, message, ackSeq, isExtended) {
    const { front, middle, data, flags } = message;
    const whole = flags & FIRST_CHUNK ? message.whole : undefined;
    const size = whole ? HEADER_SIZE + LENGTHS_SIZE : HEADER_SIZE;
    const start = output.reserve(PREAMBLE_SIZE + size + 4);
    const { bytes } = output;
    const count = putPreamble(bytes, start, MESSAGE_TAG, size, front.length, middle.length, data.length);
    const header = start + PREAMBLE_SIZE;
    putHeader(bytes, header, message, ackSeq, isExtended ? flags | IEEE_CRC : 0);
    if (whole) {
      put32(bytes, header + HEADER_SIZE, whole.front.length);
      put32(bytes, header + HEADER_SIZE + 4, whole.middle.length);
      put32(bytes, header + HEADER_SIZE + 8, whole.data.length);
    }
    put32(bytes, header + size, crc(SEGMENT_SEED, bytes, header, header + size));
    if (count === 1) return;
    // A request's buffers are the caller's again once it times out, and a connection cannot give back a queued write.
    output.append(front, message.isRequest);
    output.append(middle, message.isRequest);
    output.append(data, message.isRequest);
    const end = output.reserve(EPILOGUE_SIZE);
    output.bytes[end] = LATE_COMPLETE;
    put32(output.bytes, end + 1, segmentCrc(front, isExtended));
    put32(output.bytes, end + 5, count > 2 ? segmentCrc(middle, isExtended) : 0);
    put32(output.bytes, end + 9, count > 3 ? segmentCrc(data, isExtended) : 0);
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
    this.#check('first', crc(SEGMENT_SEED, buffer, at, end), get32(buffer, end));
    if (this.tag !== MESSAGE_TAG) {
      this.payload = Buffer.from(input.view(this.headLength));
      this.#awaiting = 'preamble';
      return 'control';
    }
    this.header.read(buffer, at);
    if (this.isExtended) this.checkHeaderSize(this.header.readExtensions(buffer, at));
    this.#awaiting = 'front';
    return 'header';
  }

  #readSegments(input: Input): Step {
    if (this.#awaiting === 'front') {
      if (this.front === EMPTY) this.front = allocateSegment(this.lengths.front);
      if (this.front !== EMPTY && !input.fill(this.front)) return 'more';
      this.#awaiting = 'middle';
    }
    if (this.#awaiting === 'middle') {
      if (this.middle === EMPTY) this.middle = allocateSegment(this.lengths.middle);
      if (this.middle !== EMPTY && !input.fill(this.middle)) return 'more';
      this.#awaiting = 'data';
    }
    if (this.#awaiting === 'data') {
      if (this.data === EMPTY) this.data = allocateSegment(this.lengths.data);
      if (this.data !== EMPTY && !input.fill(this.data)) return 'more';
      this.#awaiting = 'epilogue';
    }
    if (this.count > 1 && !input.take(EPILOGUE_SIZE)) return 'more';
    this.#awaiting = 'preamble';
    if (this.count === 1) return 'message';
    const { buffer, at } = input;
    if (this.isAborted(buffer[at] as number)) return 'aborted';
    const isIeee = (this.header.flags & IEEE_CRC) !== 0;
    this.#check('front', segmentCrc(this.front, isIeee), get32(buffer, at + 1));
    if (this.count > 2) this.#check('middle', segmentCrc(this.middle, isIeee), get32(buffer, at + 5));
    if (this.count > 3) this.#check('data', segmentCrc(this.data, isIeee), get32(buffer, at + 9));
    return 'message';
  }

  #check(segment: string, computed: number, given: number): void {
    if (computed === given || (given === 0 && this.allowsZeroCrc)) return;
    throw corruptionError(`${segment} segment`, given === 0);
  }
}
