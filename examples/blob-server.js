// A blob store on files: uploads are streams, reads land in the caller's buffer, and a read can be cancelled.
//   node examples/blob-server.js async+rdma 192.0.2.1
import { randomBytes } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createTransport } from 'verbline';
import { createMessenger } from 'verbline/messenger';

const [PUT, GET] = [0x1001, 0x1002];
const [msType, host] = process.argv.slice(2);
const transport = await createTransport(msType);
const folder = await mkdtemp(join(tmpdir(), 'blobs-'));
// In hex, so that no key can name another folder.
const pathOf = ({ front }) => join(folder, `key-${front.toString('hex')}`);

const server = await createMessenger(transport, { name: 'blobs.0' });
server.handleStream(PUT, async (stream, request) => {
  await pipeline(stream, createWriteStream(pathOf(request)));
  stream.end('stored');
});
server.handle(GET, async (request) => {
  // Nothing else has this buffer, so the reply need not copy it.
  return { data: await readFile(pathOf(request), { signal: request.signal }), copy: false };
});

const client = await createMessenger(transport, { name: 'client.demo' });
const session = client.connect(await server.bind({ host }));
const blob = randomBytes(16 << 20);

const upload = await session.openStream({ type: PUT, front: 'photo' });
console.log(await text(upload.end(blob)));

// The reply comes in chunks, so a request of higher priority need not wait for it.
const into = Buffer.alloc(blob.length);
const read = session.request({ type: GET, front: 'photo' }, { into });
await session.request({ type: GET, front: 'absent', priority: 255 }).catch(({ code }) => console.log(code));
console.log(`read ${(await read).data.length} bytes, ${into.equals(blob) ? 'intact' : 'damaged'}`);

const caller = new AbortController();
const unwanted = session.request({ type: GET, front: 'photo' }, { signal: caller.signal });
await session.flush();
caller.abort();
await unwanted.catch(({ name }) => console.log(name));

await client.close();
await server.close();
await transport.close();
await rm(folder, { recursive: true });
