// Ports for a test that must name one before it binds it, or must know that nobody listens there. The kernel may give a
// port that was found free to another program at any moment, so these lie below its range, in a block of this process's own.
import { once } from 'node:events';
import { createServer } from 'node:net';

const [FIRST, END, BLOCK] = [8000, 32_000, 800];

/** Resolves to the server, or to undefined if the port is taken. */
async function hold(port) {
  const server = createServer().listen({ host: '127.0.0.1', port, exclusive: true }).unref();
  try {
    await once(server, 'listening');
    return server;
  } catch (error) {
    if (error.code === 'EADDRINUSE') return undefined;
    throw error;
  }
}

/** A block belongs to whoever listens on its first port. */
async function claimBlock() {
  const count = (END - FIRST) / BLOCK;
  for (let step = 0; step < count; step++) {
    const start = FIRST + ((process.pid + step) % count) * BLOCK;
    if (await hold(start)) return start;
  }
  throw new Error(`Every block of ports from ${FIRST} to ${END} is taken`);
}

const start = await claimBlock();

/** For `ms_bind_port_min` and `ms_bind_port_max`. */
export const portRange = { min: start + 100, max: start + BLOCK - 1 };

let next = start + 1;

/** Gives `count` consecutive ports that are free, and that no other test and no other call is given. */
export async function ownPorts(count) {
  const ports = [];
  while (ports.length < count) {
    const port = next++;
    if (port >= portRange.min) throw new Error('This test has used up its ports');
    const server = await hold(port);
    if (server) await once(server.close(), 'close');
    if (!server || ports.at(-1) !== port - 1) ports.length = 0;
    if (server) ports.push(port);
  }
  return ports;
}
