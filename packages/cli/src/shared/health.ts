// The limits that turn ping, perf and fabric into health checks.
import { VerblineError } from '@verbline/core';
import type { Command } from 'commander';
import { formatMs, formatRate } from './format.js';
import * as parse from './parse.js';

export interface Limits {
  /** Milliseconds. */
  maxLatency?: number;
  /** Millions of bytes a second. */
  minRate?: number;
  maxRetries?: number;
}

export interface Figures {
  latencyMs: number;
  megabytesPerSecond: number;
  /** Null where nothing counts them. */
  retransmissions: number | null;
}

export function limitOptions(command: Command): void {
  command
    .optionsGroup('Health checks, which exit with status 1:')
    .option('--max-latency <time>', 'fail above this median round trip, such as 50us or 2ms', parse.milliseconds)
    .option('--min-rate <rate>', 'fail below this rate, such as 500MB/s or 10Gbit/s', parse.rate)
    .option('--max-retries <count>', 'fail above this many retransmissions', parse.integer(0))
    .optionsGroup('Options:');
}

export function hasLimits({ maxLatency, minRate, maxRetries }: Limits): boolean {
  return (maxLatency ?? minRate ?? maxRetries) !== undefined;
}

/** A phrase for each limit that the figures break. A count that cannot be read does not pass for zero. */
export function violations({ latencyMs, megabytesPerSecond, retransmissions }: Figures, limits: Limits): string[] {
  const { maxLatency = Infinity, minRate = 0, maxRetries } = limits;
  return [
    latencyMs > maxLatency && `a round trip takes ${formatMs(latencyMs)}, above --max-latency ${formatMs(maxLatency)}`,
    megabytesPerSecond < minRate &&
      `the rate is ${formatRate(megabytesPerSecond)}, below --min-rate ${formatRate(minRate)}`,
    maxRetries !== undefined &&
      (retransmissions === null
        ? '--max-retries cannot be checked, since nothing counts retransmissions here'
        : retransmissions > maxRetries && `${retransmissions} retransmissions, above --max-retries ${maxRetries}`),
  ].filter((phrase) => typeof phrase === 'string');
}

export function enforceLimits(figures: Figures, limits: Limits): void {
  const broken = violations(figures, limits);
  if (broken.length === 0) return;
  throw new VerblineError('ERR_VERBLINE_HEALTH', `The health check failed: ${broken.join('; ')}`, {
    hint: 'Run `verbline fabric` on the hosts to find which link is at fault.',
  });
}
