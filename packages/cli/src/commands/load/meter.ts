import { createHistogram } from 'node:perf_hooks';
import { round } from '../../shared/format.js';

export interface Rates {
  seconds: number;
  reads: number;
  writes: number;
  iops: number;
  megabytesPerSecond: number;
  latencyMs: { p50: number; p99: number; max: number };
}

/** Counts operations and their latencies from its creation on. */
export class Meter {
  readonly #start = performance.now();
  readonly #counts = { read: 0, write: 0 };
  readonly #microseconds = createHistogram();

  record(kind: 'read' | 'write', milliseconds: number): void {
    this.#counts[kind]++;
    this.#microseconds.record(Math.max(1, Math.round(milliseconds * 1000)));
  }

  rates(blockSize: number): Rates {
    const seconds = (performance.now() - this.#start) / 1000;
    const { read: reads, write: writes } = this.#counts;
    const iops = (reads + writes) / seconds;
    const at = (percent: number): number => round(this.#microseconds.percentile(percent) / 1000, 2);
    return {
      seconds: round(seconds, 2),
      reads,
      writes,
      iops: Math.round(iops),
      megabytesPerSecond: round((iops * blockSize) / 1e6, 1),
      latencyMs: { p50: at(50), p99: at(99), max: at(100) },
    };
  }
}
