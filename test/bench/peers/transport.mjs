import { createTransport } from 'verbline';
import { openStreams, serveStreams } from './streams.mjs';

export async function serve({ type, host, settings }) {
  const transport = await createTransport(type, settings);
  return serveStreams(async (onConnection) => {
    const listener = await transport.listen({ host });
    listener.on('connection', onConnection);
    return listener.address().port;
  });
}

export async function open({ type, host, settings }, ports, work) {
  const transport = await createTransport(type, settings);
  const { run, close } = await openStreams((port) => transport.connect({ host, port }), ports, work, false);
  return { run, close: () => close().then(() => transport.close()) };
}
