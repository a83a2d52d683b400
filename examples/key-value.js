// A cache that peers use with no help from its owner: node key-value.js [MS_TYPE [HOST]]
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { isMainThread, Worker, workerData } from 'node:worker_threads';
import { createTransport } from 'verbline';
import { exposeRegion, openRegion } from 'verbline/rma';

// A slot is a checksum, then the key and the value as JSON. A key replaces any other in its slot.
const SLOTS = 1024;
const SLOT_BYTES = 1024;

const digest = (bytes) => createHash('sha256').update(bytes).digest().subarray(0, 8);
const positionOf = (key) => (digest(key).readUInt32LE() % SLOTS) * SLOT_BYTES;
const isWhole = (slot) => digest(slot.subarray(8)).equals(slot.subarray(0, 8));
const decode = (slot) => new Map([JSON.parse(slot.subarray(8))]);

function encode(key, value) {
  const [slot, json] = [Buffer.alloc(SLOT_BYTES, ' '), JSON.stringify([key, value])];
  if (slot.write(json, 8) < Buffer.byteLength(json)) throw new RangeError(`${key} does not fit a slot`);
  digest(slot.subarray(8)).copy(slot);
  return { buffer: slot, position: positionOf(key) };
}

// A slot that is being written fails its checksum, and is read again.
async function get(remote, keys) {
  const pieces = keys.map((key) => ({ buffer: Buffer.alloc(SLOT_BYTES), position: positionOf(key) }));
  for (let attempt = 0; attempt < 100; attempt++) {
    await remote.readv(pieces);
    if (!pieces.every(({ buffer }) => isWhole(buffer))) continue;
    return keys.map((key, index) => `${key} = ${decode(pieces[index].buffer).get(key)}`).join(', ');
  }
  throw new Error('A slot is still being written');
}

if (isMainThread) {
  const [msType = 'async+posix', host = '127.0.0.1'] = process.argv.slice(2);
  const transport = await createTransport(msType);

  // The owner exposes what a worker has filled.
  const memory = new SharedArrayBuffer(SLOTS * SLOT_BYTES);
  await once(new Worker(new URL(import.meta.url), { workerData: memory }), 'exit');
  const region = await exposeRegion(transport, { buffer: memory, access: 'read-write', host });
  const notified = once(region, 'notification');

  // A peer, usually on another host.
  const remote = await openRegion(transport, region.token);
  console.log(`${await get(remote, ['colour', 'size'])}, over ${remote.type}`);
  await remote.writev([encode('colour', 'ultramarine'), encode('size', 'large')], { notify: 7 });

  console.log(`put ${await notified} is in place: ${await get(remote, ['colour', 'size'])}`);
  await transport.close();
} else {
  const { buffer, position } = encode('colour', 'green');
  Buffer.from(workerData).fill(encode('', '').buffer).set(buffer, position);
}
