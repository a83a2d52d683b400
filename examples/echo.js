// Echoes random bytes through a second process, over whichever backend is named.
//   node examples/echo.js [MS_TYPE] [HOST] [MIB]
import { fork } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { pipeline } from 'node:stream/promises';
import { createTransport } from 'verbline';

const transport = await createTransport(process.argv[2]);
const [host, mebibytes = '16'] = process.argv.slice(3);

async function serve() {
  const listener = await transport.listen({ host, allowHalfOpen: true });
  process.send(listener.addresses());
  process.on('disconnect', () => transport.close());
  const [connection] = await once(listener, 'connection');
  await pipeline(connection, connection);
}

async function dial() {
  const server = fork(process.argv[1], process.argv.slice(2));
  const [addresses] = await once(server, 'message');
  const connection = await transport.connect(addresses);
  const [sent, received] = [createHash('sha256'), createHash('sha256')];
  function* blocks() {
    for (let count = 0; count < Number(mebibytes); count++) {
      const block = randomBytes(1 << 20);
      sent.update(block);
      yield block;
    }
  }
  await pipeline(blocks, connection, received);
  const digests = [sent.digest('hex'), received.digest('hex')];
  console.log(`${mebibytes} MiB over ${connection.type}\nsent     ${digests[0]}\nreceived ${digests[1]}`);
  if (digests[0] !== digests[1]) process.exitCode = 1;
  server.disconnect();
  await transport.close();
}

await (process.send ? serve() : dial());
