// Runs a place's rows. As a program it is the part of the benchmark inside a guest, and prints a line of JSON a row.
import { fileURLToPath } from 'node:url';
import { LocalServers } from './processes.mjs';
import { Bench } from './rounds.mjs';
import { rowsFor } from './rows.mjs';
import { summarize } from './summary.mjs';

/**
 * @param {{ place: import('./rows.mjs').Row['place'], links: object[], plan: import('./rounds.mjs').Plan }} session
 * @param {(row: ReturnType<typeof summarize>) => void} onRow
 */
export async function runSession({ place, links, plan }, onRow, servers = new LocalServers()) {
  for (const link of links) {
    const bench = new Bench(servers, plan);
    try {
      for (const row of rowsFor(place, link, plan)) onRow(summarize(await bench.measure(row)));
    } finally {
      await bench.stop();
    }
  }
}

export const sessionFile = fileURLToPath(import.meta.url);
if (process.argv[1] === sessionFile) {
  await runSession(JSON.parse(process.argv[2]), (row) => console.log(JSON.stringify(row)));
  process.exit();
}
