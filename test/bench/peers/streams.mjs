// Echoes and one-way streams over any Duplex, so that node:net and our transports run the very same code.
import { once } from 'node:events';

// A stream is all zeros. A last byte of 1 asks the sink how many bytes it has had.
const question = Buffer.of(1);

const services = {
  echo: (connection) => connection.pipe(connection),
  stream(connection) {
    let bytes = 0;
    connection.on('data', (chunk) => {
      bytes += chunk.length;
      if (chunk[chunk.length - 1] === question[0]) connection.write(String(bytes).padStart(16));
    });
  },
};

/**
 * @param {(onConnection: (connection: import('node:stream').Duplex) => void) => Promise<number>} listen Gives a port.
 * @returns {Promise<{ echo: number, stream: number }>}
 */
export async function serveStreams(listen) {
  // The client reports any failure, since it loses its connection too.
  const start = (service) => listen((connection) => service(connection.on('error', () => {})));
  return { echo: await start(services.echo), stream: await start(services.stream) };
}

/** Keeps `depth` messages in flight until `budget`, which connections share, is spent. */
function echoes(connection, message, depth, budget) {
  return new Promise((resolve) => {
    let awaitedBytes = 0;
    const refill = () => {
      const count = Math.min(depth - Math.ceil(awaitedBytes / message.length), budget.left);
      budget.left -= count;
      awaitedBytes += count * message.length;
      if (count > 1) connection.cork();
      for (let sent = 0; sent < count; sent++) connection.write(message);
      if (count > 1) connection.uncork();
      if (awaitedBytes > 0) return;
      connection.off('data', onData);
      resolve();
    };
    const onData = (chunk) => {
      awaitedBytes -= chunk.length;
      refill();
    };
    connection.on('data', onData);
    refill();
  });
}

/** Writes as a program would, heeding back-pressure, and ends when the sink has confirmed every byte. */
async function stream(connection, message, count, corks) {
  const expected = connection.bytesWritten + count * message.length + question.length;
  for (let left = count; left > 0; ) {
    let hasRoom = true;
    if (corks) connection.cork();
    for (; left > 0 && hasRoom; left--) hasRoom = connection.write(message);
    const drained = hasRoom ? undefined : new Promise((resolve) => connection.once('drain', resolve));
    if (corks) connection.uncork();
    await drained;
  }
  connection.write(question);
  const [answer] = await once(connection, 'data');
  if (Number(answer) !== expected) throw new Error(`the sink had ${Number(answer)} of ${expected} bytes`);
}

/**
 * @param {(port: number) => Promise<import('node:net').Socket>} connect
 * @param {{ echo: number, stream: number }} ports
 * @param {import('../rows.mjs').Work} work
 * @param {boolean} corks Whether small writes need a cork to share a system call.
 * @returns {Promise<import('../worker.mjs').Client>}
 */
export async function openStreams(connect, ports, { pattern, size, depth = 1, connections: wanted = 1 }, corks) {
  const message = Buffer.alloc(size);
  const connections = [];
  while (connections.length < wanted) {
    const batch = Array.from({ length: Math.min(50, wanted - connections.length) }, () => connect(ports[pattern]));
    connections.push(...(await Promise.all(batch)));
  }
  return {
    async run(count) {
      if (pattern === 'stream') return stream(connections[0], message, count, corks);
      const budget = { left: count };
      await Promise.all(connections.map((connection) => echoes(connection, message, depth, budget)));
    },
    close: () => Promise.all(connections.map((connection) => once(connection.resume().end(), 'close'))),
  };
}
