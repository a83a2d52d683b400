// Echoes and streams through the messenger, with its default settings, so with CRCs.
import { importFromBuild } from '../import-from-build.mjs';
import { flood } from './sockets.mjs';

const [ECHO, FETCH, DOWNLOAD] = [0x1001, 0x1002, 0x1003];

async function open({ type, settings, build }, name) {
  const { createTransport } = await importFromBuild(build, 'verbline');
  const { createMessenger } = await importFromBuild(build, 'verbline/messenger');
  return createMessenger(await createTransport(type, settings), { name });
}

export async function serve(job) {
  const messenger = await open(job, 'osd.0');
  const blob = Buffer.alloc(job.backgroundBytes ?? 0, 1);
  messenger.handle(ECHO, ({ data }) => ({ data }), { borrow: job.borrow ?? false });
  messenger.handle(FETCH, () => ({ data: blob, copy: false }));
  if (job.pattern === 'stream') messenger.handleStream(DOWNLOAD, (stream) => flood(stream, Buffer.alloc(job.size, 1)));
  return messenger.bind({ host: job.host });
}

export async function start(job, address, progress) {
  const { size, depth = 1, backgroundBytes } = job;
  const session = (await open(job, 'client.bench')).connect(address);
  await session.ping();
  if (job.pattern === 'stream') {
    (await session.openStream({ type: DOWNLOAD })).on('data', (chunk) => {
      progress.messages += chunk.length / size;
    });
    return;
  }
  const message = { type: ECHO, data: Buffer.alloc(size, 1), ...(backgroundBytes && { priority: 255 }) };
  const echoes = async () => {
    const options = job.into ? { into: Buffer.alloc(size) } : undefined;
    for (; ; progress.messages++) {
      const began = progress.times && performance.now();
      const reply = await session.request(message, options);
      if (reply.data.length !== size) throw new Error(`${reply.data.length} bytes came back for ${size}`);
      progress.times?.push(performance.now() - began);
    }
  };
  const fetches = async () => {
    for (;;) await session.request({ type: FETCH });
  };
  for (let lane = 0; lane < depth; lane++) void echoes();
  if (backgroundBytes) void fetches();
}
