import { Parser } from 'tap-parser';

/** @typedef {{ passed: number, failed: number, skipped: number }} Counts */

/**
 * Reads the TAP that a program printed. One that exits badly, or reports no test, has failed.
 * @param {string} output
 * @param {number} status
 * @returns {{ counts: Counts, skipReasons: string[] }}
 */
export function readResults(output, status) {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  const reasons = [];
  const parser = new Parser();
  parser.on('result', ({ ok, skip, todo }) => {
    counts[skip || todo ? 'skipped' : ok ? 'passed' : 'failed']++;
    reasons.push(skip);
  });
  parser.on('plan', ({ end, comment }) => {
    // The parser makes up this plan for output without TAP.
    if (end > 0 || !comment || comment === 'no tests found') return;
    counts.skipped++;
    reasons.push(comment);
  });
  parser.end(output);
  counts.failed ||= Number(status !== 0 || counts.passed + counts.skipped === 0);
  return { counts, skipReasons: [...new Set(reasons.filter((reason) => typeof reason === 'string'))] };
}

/**
 * @param {Counts[]} list
 * @returns {Counts}
 */
export function addCounts(list) {
  const sum = (key) => list.reduce((total, counts) => total + counts[key], 0);
  return { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped') };
}

/**
 * A failed file's output without the assertions that passed, cut to a size that can be read.
 * @param {string} output
 */
export function failureReport(output) {
  const lines = output.split('\n').filter((line) => !/^\s+(ok \d|1\.\.\d)|^\s*$/.test(line));
  const first = Math.max(0, lines.findIndex((line) => /^\s*not ok/.test(line)) - 3);
  const rest = lines.slice(first);
  if (rest.length <= 160) return rest.join('\n');
  return [...rest.slice(0, 100), `[${rest.length - 160} lines left out]`, ...rest.slice(-60)].join('\n');
}
