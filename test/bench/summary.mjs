// From a row's samples to medians, spread and ratios.
import { metrics } from './metrics.mjs';

/**
 * @typedef {import('./rows.mjs').Row & { samples: Record<string, number[]>, failures: Record<string, string> }} Result
 */

/** @param {number[]} rounds */
function spreadOf(rounds) {
  const sorted = rounds.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const median = (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
  return { median, least: sorted[0], most: sorted.at(-1), rounds };
}

/**
 * Each round gives a ratio of its own, and their median is judged, so a slow spell that hits both cancels out.
 * @param {Result} result
 */
export function summarize({ id, title, place, device, work, metric, charted, comparisons, samples, failures }) {
  const compare = ({ ours, beside, difference, atMost, atLeast }) => {
    const named = { ours: ours.label, beside: beside.label, limited: ours.limited, difference, atMost, atLeast };
    const [mine, theirs] = [samples[ours.label], samples[beside.label]];
    if (!mine || !theirs) return named;
    const result = spreadOf(mine.map((value, round) => (difference ? value - theirs[round] : value / theirs[round])));
    if (atMost === undefined && atLeast === undefined) return { ...named, result };
    return { ...named, result, met: atMost === undefined ? result.median >= atLeast : result.median <= atMost };
  };
  const figures = Object.fromEntries(Object.entries(samples).map(([label, rounds]) => [label, spreadOf(rounds)]));
  const { unit } = metrics[metric];
  return { id, title, place, device, work, unit, charted, figures, comparisons: comparisons.map(compare), failures };
}
