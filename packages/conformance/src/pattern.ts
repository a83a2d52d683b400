import assert from 'node:assert/strict';

// A prime, so that a piece which is lost, doubled or moved never lines up with what should be there.
export const PERIOD = 262139;
let twoPeriods: Buffer | undefined;

function periodFrom(offset: number): Buffer {
  if (!twoPeriods) {
    const period = Buffer.alloc(PERIOD);
    for (let i = 0, state = 1; i < PERIOD; i++) {
      state = (Math.imul(state, 1664525) + 1013904223) | 0;
      period[i] = state >>> 24;
    }
    twoPeriods = Buffer.concat([period, period]);
  }
  return twoPeriods.subarray(offset % PERIOD, (offset % PERIOD) + PERIOD);
}

/** Bytes of one endless stream that every process can make and check without holding it. */
export function pattern(length: number, offset = 0): Buffer {
  return Buffer.allocUnsafe(length).fill(periodFrom(offset));
}

export function checkPattern(chunk: Buffer, offset: number): void {
  const expected = periodFrom(offset);
  for (let start = 0; start < chunk.length; start += PERIOD) {
    const piece = chunk.subarray(start, start + PERIOD);
    if (piece.equals(expected.subarray(0, piece.length))) continue;
    const index = start + piece.findIndex((byte, i) => byte !== expected[i]);
    assert.fail(`Wrong data at offset ${offset + index}: byte ${index} of a chunk of ${chunk.length}`);
  }
}
