// This shows only that the benchmark still runs. Its figures need a quiet machine.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { execute, root } from '../../scripts/lib/processes.mjs';
import { fillPage } from './report.mjs';

// The guests run the same code as the stand-in, so by default each shows only what is its own: C, and the low limit.
const isFull = process.env.VERBLINE_SCENARIOS === 'full';
const rowsAt = {
  bypass: [],
  shm: isFull ? [] : ['request-64', 'http-100-1', 'loaded', 'one-core', 'memory', 'region-read-1m'],
  tcp: [],
  rxe: isFull ? [] : ['request-64k'],
  siw: isFull ? [] : ['stream-1m', 'busy', 'region'],
};
t.setTimeout(0);

for (const [place, rows] of Object.entries(rowsAt)) {
  t.test(`the rows on ${place} give figures`, { timeout: 0 }, async (t) => {
    const file = join(t.testdir(), 'figures.json');
    const { status, output } = await execute([
      process.execPath,
      'test/bench/run.mjs',
      '--quick',
      '--on',
      place,
      '--json',
      file,
      ...rows,
    ]);
    if (!t.equal(status, 0, 'it succeeds', { output })) return;
    const [section] = JSON.parse(readFileSync(file, 'utf8')).sections;
    for (const { id, comparisons, figures } of section.rows) {
      const taken = Object.values(figures.fresh).filter(([{ figure }]) => Number.isFinite(figure));
      t.equal(taken.length, comparisons.length + 1, id);
    }
    t.match(fillPage(readFileSync(join(root, 'docs/performance.md'), 'utf8'), section, ''), section.rows[0].title);
  });
}

t.test('--profile writes a profile for each end', async (t) => {
  const folder = t.testdir();
  const options = ['--quick', '--on', 'tcp', '--profile', folder, 'messenger-64-1'];
  t.match(await execute([process.execPath, 'test/bench/run.mjs', ...options]), { status: 0 });
  t.equal(
    readdirSync(join(folder, 'messenger-64-1/verbline')).filter((name) => name.endsWith('.cpuprofile')).length,
    2,
  );
});
