// What is wrong with one link, by itself and against the others.
import { formatMs, formatRate, quantile } from '../../shared/format.js';
import { type Limits, violations } from '../../shared/health.js';
import type { Fault, Link } from './report.js';

/** A link is slow below this share of the typical rate. */
const SLOW_SHARE = 0.4;
/** Its fastest round trip is long beyond this multiple of the typical one, and this many milliseconds more. */
const LONG = { factor: 5, extraMs: 1 };
/** TCP probes for bandwidth, and so loses a few packets on a sound link. */
const LOSS = { lossless: 1e-4, tcp: 2e-3, least: 3 };

export interface Baseline {
  megabytesPerSecond: number;
  minLatencyMs: number;
}

export interface Expectation extends Baseline {
  type: string;
  mtu: number;
  isLossless: boolean;
  limits: Limits;
}

/** Of the links that carried their test; 0 if none did. */
export function quantileOf(links: readonly Link[], key: keyof Baseline | 'latencyMs', share: number): number {
  const figures = links.flatMap((link) => (link.failure ? [] : [link[key] ?? 0]));
  return figures.length === 0 ? 0 : quantile(figures, share);
}

/** The better quartile, and not the median, since one bad host of four has half of the links. */
export function baselineOf(links: readonly Link[]): Baseline {
  const megabytesPerSecond = quantileOf(links, 'megabytesPerSecond', 0.75);
  return { megabytesPerSecond, minLatencyMs: quantileOf(links, 'minLatencyMs', 0.25) };
}

export function isLossy(retransmissions: number | null, bytes: number, { mtu, isLossless }: Expectation): boolean {
  const allowed = (bytes / mtu) * (isLossless ? LOSS.lossless : LOSS.tcp);
  return (retransmissions ?? 0) >= Math.max(LOSS.least, allowed);
}

/** Whether a busy moment on a host could have caused it, so that it must be seen again to count. */
export function needsConfirming({ fault }: Link): boolean {
  return fault === 'loss' || fault === 'slow' || fault === 'latency' || fault === 'limit';
}

/** Gives the link with its fault, if it has one. */
export function assess(link: Link, expected: Expectation): Link {
  const { failure, retransmissions, megabytesPerSecond = 0, latencyMs = 0 } = link;
  const [fault, symptom] = faultOf(link, expected) ?? [];
  const broken = failure ? [] : violations({ latencyMs, megabytesPerSecond, retransmissions }, expected.limits);
  if (broken.length === 0) return { ...link, fault, symptom };
  return { ...link, fault: fault ?? 'limit', symptom: (symptom ? [symptom, ...broken] : broken).join('; ') };
}

function faultOf(link: Link, expected: Expectation): [Fault, string] | undefined {
  const { failure, bytes, retransmissions, megabytesPerSecond = 0, minLatencyMs = 0 } = link;
  if (failure?.code === 'ERR_VERBLINE_CORRUPT') return ['corrupt', 'bytes arrived changed'];
  if (failure?.step === 'connect') return ['unreachable', `no connection (${failure.message})`];
  // TCP waits for a packet that never fits. A queue pair runs out of retries, which reads as a reset.
  if (failure?.step === 'large' && ['ETIMEDOUT', 'ECONNRESET'].includes(failure.code)) {
    return ['mtu', 'small messages pass, and those larger than the MTU do not'];
  }
  if (failure) return ['stall', `the transfer broke off (${failure.message})`];
  if (link.type !== expected.type) return ['fallback', `${link.type} carried it, in place of ${expected.type}`];
  const slow =
    megabytesPerSecond < expected.megabytesPerSecond * SLOW_SHARE &&
    `slow, at ${formatRate(megabytesPerSecond)} where others reach ${formatRate(expected.megabytesPerSecond)}`;
  if (isLossy(retransmissions, bytes, expected)) {
    const loss = `packet loss, with ${retransmissions} retransmissions in about ${Math.ceil(bytes / expected.mtu)} packets`;
    return ['loss', slow ? `${loss}, and ${slow}` : loss];
  }
  if (slow) return ['slow', slow];
  if (minLatencyMs <= expected.minLatencyMs * LONG.factor + LONG.extraMs) return undefined;
  return [
    'latency',
    `a round trip takes ${formatMs(minLatencyMs)} where others take ${formatMs(expected.minLatencyMs)}`,
  ];
}
