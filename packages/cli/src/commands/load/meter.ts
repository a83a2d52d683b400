import { createHistogram } from 'node:perf_hooks';
import { round } from '../../shared/format.js';

export type Rates = ReturnType<Meter['rates']>;

/** Counts operations and their latencies from its creation on. */
export class Meter {
  readonly #start = performance.now();
  readonly #counts = { reads: 0, writes: 0 };
  readonly #microseconds = createHistogram();

  record(kind: 'reads' | 'writes', milliseconds: number): void {
    this.#counts[kind]++;
    this.#microseconds.record(Math.max(1, Math.round(milliseconds * 1000)));
  }

  rates(blockSize: number) {
    const seconds = (performance.now() - this.#start) / 1000;
    const iops = this.#microseconds.count / seconds;
    const at = (percent: number): number => round(this.#microseconds.percentile(percent) / 1000, 2);
    return {
      seconds: round(seconds, 2),
      ...this.#counts,
      iops: Math.round(iops),
      megabytesPerSecond: round((iops * blockSize) / 1e6, 1),
      latencyMs: { p50: at(50), p99: at(99), max: at(100) },
    };
  }
}
