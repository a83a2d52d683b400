import { corruptionError } from '../errors.js';
import { readBanner } from './banner.js';
import { crc, SEGMENT_SEED, segmentCrc } from './crc.js';
import type { Input } from './input.js';
import { type Frame, headerSize, LATE_COMPLETE, PREAMBLE_SIZE, putHeader, putPreamble, type Reader } from './layout.js';
import { allocate, EMPTY } from './memory.js';
import type { FrameWriter, Output } from './output.js';

const EPILOGUE_SIZE = 13;
const NAMES = ['first', 'front', 'middle', 'data'];

/** Gives its checksum. */
function putSegment(output: Output, bytes: Uint8Array, mustCopy: boolean | undefined, isExtended: boolean): number {
  output.append(bytes, mustCopy);
  return segmentCrc(bytes, isExtended);
}

export const crcWriter: FrameWriter = {
  control(output, tag, payload) {
    const start = output.reserve(PREAMBLE_SIZE);
    putPreamble(output.slab, start, tag, payload.length);
    if (payload.length === 0) return;
    const sum = putSegment(output, payload, false, false);
    const end = output.reserve(4);
    output.slab.fields.setInt32(end, sum, true);
  },

  message(output, message, ackSeq, isExtended) {
    const { front, middle, data, block, mustCopy } = message;
    const size = headerSize(message);
    const header = output.reserve(PREAMBLE_SIZE + size + 4) + PREAMBLE_SIZE;
    const { slab } = output;
    putHeader(slab, header - PREAMBLE_SIZE, message, size, ackSeq);
    slab.fields.setInt32(header + size, crc(SEGMENT_SEED, slab.bytes, header, header + size), true);
    if (front.length + middle.length + data.length === 0) return;
    if (block) output.hold(block);
    const frontSum = front.length > 0 ? putSegment(output, front, mustCopy, isExtended) : SEGMENT_SEED;
    const middleSum = middle.length > 0 ? putSegment(output, middle, mustCopy, isExtended) : SEGMENT_SEED;
    const dataSum = data.length > 0 ? putSegment(output, data, mustCopy, isExtended) : 0;
    const end = output.reserve(EPILOGUE_SIZE);
    const { fields } = output.slab;
    fields.setUint8(end, LATE_COMPLETE);
    fields.setInt32(end + 1, frontSum, true);
    fields.setInt32(end + 5, middle.length + data.length > 0 ? middleSum : 0, true);
    fields.setInt32(end + 9, dataSum, true);
  },
};

/** Reads the banner, and then each frame into `frame`. It throws on a bad one. */
export function* readCrcFrames(input: Input, frame: Frame, onBanner: () => void): Reader {
  const { segments, lengths } = frame;
  const check = (index: number, computed: number, offset: number): void => {
    const given = input.run.fields.getInt32(input.at + offset, true);
    if (computed === given || (given === 0 && frame.allowsZeroCrc)) return;
    throw corruptionError(`${NAMES[index]} segment`, given === 0);
  };
  yield* readBanner(input);
  onBanner();
  for (;;) {
    frame.payload = segments[0] = segments[1] = segments[2] = EMPTY;
    while (!input.take(PREAMBLE_SIZE)) yield 'more';
    frame.readPreamble(input.run, input.at);
    const { headLength, count } = frame;
    while (headLength > 0 && !input.take(headLength + 4)) yield 'more';
    if (headLength > 0) check(0, crc(SEGMENT_SEED, input.run.bytes, input.at, input.at + headLength), headLength);
    if (!frame.isMessage) {
      frame.payload = Buffer.from(input.run.bytes.subarray(input.at, input.at + headLength));
      yield 'control';
      continue;
    }
    frame.readHeader(input.run.fields, input.at);
    yield 'header';
    for (let index = 0; index < count - 1; index++) {
      if (lengths[index] === 0) continue;
      if (segments[index] === EMPTY) segments[index] = allocate(lengths[index] as number);
      while (!input.fill(segments[index] as Buffer)) yield 'more';
    }
    while (count > 1 && !input.take(EPILOGUE_SIZE)) yield 'more';
    const step = count > 1 ? frame.end(input.run.fields.getUint8(input.at)) : 'message';
    for (let index = 1; index < count && step === 'message'; index++) {
      const segment = segments[index - 1] as Buffer;
      if (segment.length > 0) check(index, segmentCrc(segment, frame.isExtended), 4 * index - 3);
    }
    yield step;
  }
}
