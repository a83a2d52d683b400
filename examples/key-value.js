// A cache that peers read with no help from its owner: node key-value.js [MS_TYPE [HOST]]
// The owner may be writing a slot while it is read, so each slot carries a checksum, and a reader tries again.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { createTransport } from 'verbline';
import { exposeRegion, openRegion } from 'verbline/rma';

// A slot is a checksum, two lengths, the key and the value. A key replaces any other that has the same slot.
const SLOTS = 1024;
const SLOT_BYTES = 1024;
const HEADER_BYTES = 12;

const digest = (bytes) => createHash('sha256').update(bytes).digest().subarray(0, 8);
const positionOf = (key) => (digest(key).readUInt32LE() % SLOTS) * SLOT_BYTES;

function encode(key, value) {
  const slot = Buffer.alloc(SLOT_BYTES);
  if (HEADER_BYTES + Buffer.byteLength(key + value) > SLOT_BYTES) throw new RangeError(`${key} does not fit a slot`);
  slot.writeUInt16LE(Buffer.byteLength(key), 8);
  slot.writeUInt16LE(Buffer.byteLength(value), 10);
  slot.write(key + value, HEADER_BYTES);
  digest(slot.subarray(8)).copy(slot);
  return slot;
}

async function get(remote, key, onTorn) {
  const slot = Buffer.alloc(SLOT_BYTES);
  for (let attempt = 0; attempt < 100; attempt++) {
    await remote.read(slot, positionOf(key));
    if (digest(slot.subarray(8)).equals(slot.subarray(0, 8))) {
      const keyEnd = HEADER_BYTES + slot.readUInt16LE(8);
      if (slot.toString('utf8', HEADER_BYTES, keyEnd) !== key) return undefined;
      return slot.toString('utf8', keyEnd, keyEnd + slot.readUInt16LE(10));
    }
    onTorn?.();
    await sleep(attempt);
  }
  throw new Error(`${key} is still being written`);
}

const [msType = 'async+posix', host = '127.0.0.1'] = process.argv.slice(2);
const transport = await createTransport(msType);

// The owner.
const region = await exposeRegion(transport, { size: SLOTS * SLOT_BYTES, host });
region.buffer.fill(encode('', ''));
const set = (key, value) => encode(key, value).copy(region.buffer, positionOf(key));
set('colour', 'green');

// A reader, which would usually be on another host.
const remote = await openRegion(transport, region.token);
console.log(`colour = ${await get(remote, 'colour')}, size = ${await get(remote, 'size')}, over ${remote.type}`);

// The owner stops in the middle of a write, and finishes it only once the reader has been there.
encode('colour', 'ultramarine').copy(region.buffer, positionOf('colour'), 0, 20);
const colour = await get(remote, 'colour', () => {
  console.log('torn, so reading again');
  set('colour', 'ultramarine');
});
console.log(`colour = ${colour}`);
await transport.close();
