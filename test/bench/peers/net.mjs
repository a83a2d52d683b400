import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { openStreams, serveStreams } from './streams.mjs';

export const serve = ({ host }) =>
  serveStreams(async (onConnection) => {
    const server = createServer({ noDelay: true }, onConnection).listen({ host, port: 0, backlog: 1024 });
    await once(server, 'listening');
    return server.address().port;
  });

export function open({ host }, ports, work) {
  const dial = async (port) => {
    const socket = connect({ host, port, noDelay: true });
    await once(socket, 'connect');
    return socket;
  };
  return openStreams(dial, ports, work, true);
}
