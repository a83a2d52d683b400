// One end of a conversation, on the build whose folder is the argument. It uses only what the release exports.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { importFromBuild } from './import-from-build.mjs';

const { createTransport } = await importFromBuild(process.argv[2], 'verbline');
const { createMessenger } = await importFromBuild(process.argv[2], 'verbline/messenger');

const [KiB, MiB] = [2 ** 10, 2 ** 20];
const [ECHO, NOTE] = [0x1001, 0x1002];
const period = createHash('shake256', { outputLength: 65_521 }).digest();
const pattern = Buffer.alloc(4 * MiB, period);
const bytesFor = (index, size) => pattern.subarray(index, index + size);

// Inline, one slot, several slots, and one or more RDMA READs, with small writes between the large ones.
const WRITES = [1, 64, 700, 4 * KiB, 64 * KiB, 300_000, MiB, 7, 3 * MiB + 1, MiB, MiB, ...Array(500).fill(90), 2 * MiB];
const SEGMENTS = [0, 64, 4 * KiB, 70_000, 10, 300];
const segmentFor = (index) => bytesFor(index, index % 40 === 19 ? 2 * MiB : SEGMENTS[index % SEGMENTS.length]);

/** Both ends write the same bytes at once, so each checks what it reads against what it wrote. */
async function exchange(connection) {
  const writes = WRITES.map((size, index) => bytesFor(index, size));
  const chunks = [];
  // A reader that starts late makes its peer run out of credits and wait.
  await Promise.all([
    pipeline(Readable.from(writes), connection),
    once(connection, 'close'),
    once(connection, 'readable').then(() => setTimeout(() => connection.on('data', (chunk) => chunks.push(chunk)), 50)),
  ]);
  return { type: connection.type, intact: Buffer.concat(chunks).equals(Buffer.concat(writes)) };
}

/** Gives the numbers of the notes as they come, with -1 for one whose bytes are wrong. */
function collectNotes(messenger) {
  const numbers = [];
  messenger.handle(NOTE, ({ front, data }) => {
    numbers.push(data.equals(segmentFor(Number(front))) ? Number(front) : -1);
  });
  return numbers;
}

let transport;
let messenger;
let outcome;

const commands = {
  async open({ type, settings }) {
    transport = await createTransport(type, settings);
  },
  outcome: () => outcome(),
  async close() {
    await messenger?.close();
    await transport.close();
  },

  async acceptStream(host) {
    const listener = await transport.listen({ host, allowHalfOpen: true });
    outcome = async () => exchange((await once(listener, 'connection'))[0]);
    return listener.addresses();
  },
  dialStream: async (addresses) => exchange(await transport.connect(addresses, { allowHalfOpen: true })),

  async acceptAndReset(host) {
    const listener = await transport.listen({ host });
    listener.on('connection', (connection) => connection.once('data', () => connection.resetAndDestroy()));
    return listener.addresses();
  },
  async dialUntilError(addresses) {
    const connection = await transport.connect(addresses);
    connection.resume().write('x');
    return (await once(connection, 'error'))[0].code;
  },

  /** Echoes each request, and sends it back as a note too. */
  async acceptSession(host, cutAt) {
    messenger = await createMessenger(transport, { name: 'osd.0' });
    const handled = [];
    messenger.handle(ECHO, async ({ front, data }, session) => {
      handled.push(Number(front));
      if (Number(front) === cutAt) session.disconnect();
      await session.send({ type: NOTE, front, data });
      return { data };
    });
    outcome = () => handled;
    return messenger.bind({ host });
  },
  async dialSession(host, address, count, cutAt) {
    messenger = await createMessenger(transport, { name: 'osd.1' });
    await messenger.bind({ host });
    const notes = collectNotes(messenger);
    const session = messenger.connect(address);
    let [next, wrongReplies] = [0, 0];
    const lane = async () => {
      while (next < count) {
        const index = next++;
        const reply = session.request({ type: ECHO, front: String(index), data: segmentFor(index) });
        if (index === cutAt) session.disconnect();
        if (!(await reply).data.equals(segmentFor(index))) wrongReplies++;
      }
    };
    await Promise.all(Array.from({ length: 8 }, lane));
    const { reconnects, dropped, resets } = session.stats();
    return { type: session.type, lossy: session.lossy, notes, wrongReplies, reconnects, dropped, resets };
  },
};

// A failure ends the process with its stack, and the parent sees the exit.
process.on('message', async ([name, ...args]) => process.send({ result: await commands[name](...args) }));
process.on('disconnect', () => process.exit());
process.send({});
