// Requests and streams over node:net, or with `type` over a transport of ours. Both run the very same code.
import { once } from 'node:events';
import net from 'node:net';
import { importFromBuild } from '../import-from-build.mjs';

const ONREAD_BYTES = 1 << 20;

/** @param {import('../measure.mjs').Job} job */
async function open({ type, host, settings, build, onread, overUnixSocket }) {
  if (!type) {
    const at = (port) => (overUnixSocket ? { path: `\0verbline-bench-${port}` } : { host, port });
    return {
      allocate: Buffer.alloc,
      async listen(onConnection) {
        const server = net.createServer({ noDelay: true }, onConnection);
        await once(server.listen({ ...at(overUnixSocket ? process.pid : 0), backlog: 1024 }), 'listening');
        return overUnixSocket ? process.pid : server.address().port;
      },
      async connect({ port, ...options }) {
        const socket = net.connect({ ...at(port), noDelay: true, ...options });
        await once(socket, 'connect');
        return socket;
      },
    };
  }
  const { allocate, createTransport } = await importFromBuild(build, 'verbline');
  const transport = await createTransport(type, settings);
  return {
    allocate: onread ? (size) => allocate(transport, size) : Buffer.alloc,
    listen: async (onConnection) => (await transport.listen({ host })).on('connection', onConnection).address().port,
    connect: (options) => transport.connect({ host, ...options }),
  };
}

/** Writes `message` each time that as many bytes have come. */
function answerEach(connection, message, progress) {
  let received = 0;
  connection.on('data', (chunk) => {
    received += chunk.length;
    if (received < message.length) return;
    received = 0;
    progress.messages++;
    connection.write(message);
  });
}

/** Writes without end, and heeds back-pressure. */
export function flood(connection, message) {
  const fill = () => {
    while (connection.write(message));
  };
  connection.on('drain', fill);
  fill();
}

export async function serve(job) {
  const { allocate, listen } = await open(job);
  const message = allocate(job.size).fill(1);
  return listen((connection) => {
    // The client reports any failure, since it loses its connection too.
    connection.on('error', () => {});
    if (job.pattern === 'stream') connection.once('data', () => flood(connection, message));
    else answerEach(connection, message, { messages: 0 });
  });
}

export async function start(job, port, progress) {
  const { pattern, size, onread, connections = 1 } = job;
  const { allocate, connect } = await open(job);
  if (pattern === 'stream') {
    // The receiver counts, so bytes that are only buffered do not.
    const callback = (count) => {
      progress.messages += count / size;
    };
    const connection = await connect({ port, ...(onread && { onread: { buffer: allocate(ONREAD_BYTES), callback } }) });
    if (!onread) connection.on('data', (chunk) => callback(chunk.length));
    connection.write('go');
    return;
  }
  const all = [];
  while (all.length < connections) {
    const count = Math.min(50, connections - all.length);
    all.push(...(await Promise.all(Array.from({ length: count }, () => connect({ port })))));
  }
  if (pattern === 'connect') {
    void (async () => {
      for (; ; progress.messages++) (await connect({ port })).resume().end();
    })();
  }
  const message = allocate(size).fill(1);
  for (const connection of job.usesEachOnce ? all : []) {
    connection.write(message);
    await once(connection, 'data');
  }
  if (pattern !== 'request') return;
  for (const connection of all) {
    answerEach(connection, message, progress);
    connection.write(message);
  }
}
