// Does its work, closes its connection, and leaves the rest to Node, as often as it is told. At exit it prints how long
// each round then took to empty the event loop, and when the last was done.
import { once } from 'node:events';
import { createTransport } from 'verbline';
import { closed, MiB, roundTrip } from '../../traffic.js';

const { type, settings, at, rounds, first = 0, noTicks } = JSON.parse(process.argv[2]);
if (noTicks) (await import('../harness/devices.js')).stopClocks();
const waits = [];
let doneAt;

async function work(round) {
  const transport = await createTransport(type, settings);
  const connection = await transport.connect(at);
  await roundTrip(connection, round % 25 === 24 ? MiB : 20_000);
  doneAt = Date.now();
  await closed(round & 1 ? connection.destroy() : connection.end());
  if (round & 2) await transport.close();
}

for (let round = first; round < first + rounds; round++) {
  await work(round);
  await once(process, 'beforeExit');
  waits.push(Date.now() - doneAt);
}
console.log(JSON.stringify({ waits, doneAt }));
