/** @typedef {{ passed: number, failed: number, skipped: number }} Counts */

/**
 * Reads the summary that tap or node:test printed. A program that exits badly, or reports no test, has failed.
 * @param {string} output
 * @param {number} status
 * @returns {Counts}
 */
export function countResults(output, status) {
  const tapSummary = [...output.matchAll(/^# \{ total: .*\}$/gm)].at(-1)?.[0];
  const count = (tapName, nodeName) => {
    if (tapSummary) return Number(tapSummary.match(`${tapName}: (\\d+)`)?.[1] ?? 0);
    return Number([...output.matchAll(new RegExp(`^[#ℹ] ${nodeName} (\\d+)$`, 'gm'))].at(-1)?.[1] ?? 0);
  };
  const passed = count('pass', 'pass');
  const skipped = count('skip', 'skipped') + count('todo', 'todo') || Number(/^1\.\.0 # \S/m.test(output));
  const failed = count('fail', 'fail') || Number(status !== 0 || passed + skipped === 0);
  return { passed, failed, skipped };
}

/**
 * @param {Counts[]} list
 * @returns {Counts}
 */
export function addCounts(list) {
  const sum = (key) => list.reduce((total, counts) => total + counts[key], 0);
  return { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped') };
}

/** @param {string} output */
export function skipReasons(output) {
  return [...new Set([...output.matchAll(/^(?:\s*ok \d+ .*# SKIP|1\.\.0 #) (.+)$/gm)].map(([, reason]) => reason))];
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
