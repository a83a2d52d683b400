// Functions that a peer process runs, through the scenarios' harness. Only their text travels.

import { createTransport, exposeRegion } from '../scenarios/harness/support.js';

/** Where a busy owner shows that it is in its loop, counts its rounds, and takes a peer's byte. */
const Offset = { inLoop: 0, rounds: 4, fromPeer: 8 };

export async function exposeOnEach(self, setups) {
  self.regions = [];
  for (const { type, settings, host } of setups) {
    const transport = await createTransport(type, settings);
    self.regions.push(await exposeRegion(transport, { size: 1 << 18, access: 'read-write', host }));
    self.transports = [...(self.transports ?? []), transport];
  }
  return self.regions.map(({ token }) => token);
}

/** Does not return to the event loop for so many milliseconds, nor until every peer has written. Gives the bytes that they wrote. */
export function loopSynchronously({ regions }, milliseconds = 5000) {
  const began = performance.now();
  const isDone = () => regions.every(({ buffer }) => buffer[8] !== 0) && performance.now() - began > milliseconds;
  for (const { buffer } of regions) buffer[0] = 1;
  for (let round = 1; !isDone() && performance.now() - began < 120_000; round++) {
    for (const { buffer } of regions) buffer.writeUInt32LE(round, 4);
  }
  for (const { buffer } of regions) buffer[0] = 0;
  return regions.map(({ buffer }) => buffer[8]);
}

/** Reads and writes an owner that is in `loopSynchronously`. Its write is what lets the loop end. */
export async function useBusyOwner(t, remote, name) {
  const bytes = Buffer.alloc(remote.size);
  const rounds = new Set();
  while (rounds.size < 3) {
    await remote.read(bytes, 0, { timeout: 60_000 });
    if (bytes[Offset.inLoop] === 1) rounds.add(bytes.readUInt32LE(Offset.rounds));
  }
  await t.resolves(remote.write(Buffer.of(42), Offset.fromPeer), `${name}: reads saw the loop at work`);
}
