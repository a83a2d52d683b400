// One program for every backend. It knows nothing of RDMA.
//   node echo.js MS_TYPE HOST             listens, prints its port, and echoes one connection
//   node echo.js MS_TYPE HOST PORT MIB    connects, says so, sends once stdin ends, and prints both digests
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { pipeline } from 'node:stream/promises';
import { createTransport } from 'verbline';

const [host, port, mebibytes] = process.argv.slice(3);
const transport = await createTransport(process.argv[2]);

if (port === undefined) {
  const listener = await transport.listen({ host });
  console.log(listener.address().port);
  const [connection] = await once(listener, 'connection');
  await pipeline(connection, connection);
} else {
  const connection = await transport.connect({ host, port: Number(port) });
  console.log('connected');
  await once(process.stdin.resume(), 'end');
  const [sent, received] = [createHash('sha256'), createHash('sha256')];
  const noise = randomBytes(2 ** 21);
  function* pieces() {
    for (let left = mebibytes * 2 ** 20, count = 0; left > 0; count++) {
      const start = (count * 4099) % 2 ** 19;
      const piece = noise.subarray(start, start + Math.min(left, [100, 70_000, 500_000, 1_500_000][count % 4]));
      sent.update(piece);
      left -= piece.length;
      yield piece;
    }
  }
  connection.on('data', (chunk) => received.update(chunk));
  await Promise.all([pipeline(pieces, connection), once(connection, 'end')]);
  console.log(
    JSON.stringify({ bytes: connection.bytesRead, sent: sent.digest('hex'), received: received.digest('hex') }),
  );
}
await transport.close();
