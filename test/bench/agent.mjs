// Two real machines: the agent starts the benchmark's own servers for the machine that measures, and nothing else.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { LocalServers } from './processes.mjs';

export const agentPort = 18599;
const whole = (most) => z.int().min(1).max(most);
const requests = z.discriminatedUnion('command', [
  z.object({
    command: z.literal('worker'),
    peer: z.enum(['net', 'transport', 'messenger']),
    type: z.enum(['async+posix', 'async+rdma', 'async+iwarp']).optional(),
    alone: z.string().max(100).optional(),
  }),
  z.object({
    command: z.literal('program'),
    name: z.enum(['floor', 'rstream', 'perftest']),
    pattern: z.enum(['echo', 'stream']),
    size: whole(2 ** 24),
    count: whole(2 ** 31),
  }),
]);

/** Serves the first machine that connects, and resolves when it has finished. */
export async function serveAgent({ host, device }, settings) {
  const server = createServer().listen(agentPort, host);
  await once(server, 'listening');
  console.error(`Waiting. On the other machine, run: npm run bench -- --connect ${host}`);
  const [socket] = await once(server, 'connection');
  server.close();
  const servers = new LocalServers();
  const carryOut = async (line) => {
    const request = requests.parse(JSON.parse(line));
    if (request.command === 'program') return servers.serveProgram(request.name, { ...request, host, device });
    const { type } = request;
    return servers.serveWorker(request, { type, host, settings: type === 'async+posix' ? {} : settings });
  };
  try {
    for await (const line of createInterface(socket)) {
      const reply = await carryOut(line).then(
        (answer) => ({ answer }),
        ({ message }) => ({ failure: message }),
      );
      socket.write(`${JSON.stringify(reply)}\n`);
    }
  } finally {
    servers.stop();
  }
}

/** @returns {Promise<Pick<LocalServers, 'serveWorker' | 'serveProgram' | 'stop'> & { localAddress: string }>} */
export async function connectToAgent(host) {
  const socket = connect({ host, port: agentPort, noDelay: true });
  await once(socket, 'connect', { signal: AbortSignal.timeout(10_000) }).catch((cause) => {
    socket.destroy();
    throw new Error(`nothing answers at ${host}; first run there: npm run bench -- --listen ${host}`, { cause });
  });
  const replies = createInterface(socket)[Symbol.asyncIterator]();
  const ask = async (request) => {
    socket.write(`${JSON.stringify(request)}\n`);
    const { answer, failure } = JSON.parse((await replies.next()).value ?? '{"failure":"it has gone"}');
    if (failure) throw new Error(`${host}: ${failure}`);
    return answer;
  };
  return {
    localAddress: socket.localAddress,
    serveWorker: ({ peer, type, alone }) => ask({ command: 'worker', peer, type, alone }),
    serveProgram: (name, { pattern, size, count }) => ask({ command: 'program', name, pattern, size, count }),
    stop: () => socket.end(),
  };
}
