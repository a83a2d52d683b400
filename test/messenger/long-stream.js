// A long stream whose RDMA path is cut and restored on the way.
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

const MiB = 1024 * 1024;
const UPLOAD = 0x1002;

/** `cut` and `restore` break and repair the path of the backend `rdma`. */
export async function streamAcrossFailover(t, server, session, { mebibytes, rdma, cut, restore }) {
  server.handleStream(UPLOAD, async (stream) => {
    const hash = createHash('sha1');
    for await (const chunk of stream) hash.update(chunk);
    stream.end(hash.digest('hex'));
  });
  const stream = await session.openStream({ type: UPLOAD });
  const [block, hash] = [randomBytes(MiB), createHash('sha1')];
  const sentOver = { [rdma]: 0, 'async+posix': 0 };
  let sent = 0;
  const sendBlock = async () => {
    block.writeUInt32LE(sent++);
    hash.update(block);
    await new Promise((resolve, reject) => stream.write(block, (error) => (error ? reject(error) : resolve())));
    if (session.type) sentOver[session.type]++;
  };
  const sendOver = async (type, count) => {
    for (const goal = sentOver[type] + count; sentOver[type] < goal; ) await sendBlock();
  };
  await sendOver(rdma, mebibytes / 4);
  await cut();
  await sendOver('async+posix', mebibytes / 4);
  await restore();
  // The move back happens with data in flight, at a pace that leaves the rest of the stream for RDMA.
  while (session.type !== rdma) await Promise.all([sendBlock(), once(AbortSignal.timeout(100), 'abort')]);
  await sendOver(rdma, mebibytes / 2);
  t.equal(await text(stream.end()), hash.digest('hex'), JSON.stringify(sentOver));
  const { failovers, failbacks, resets } = session.stats();
  t.ok(failovers > 0 && failbacks > 0 && resets === 0);
}
