// Keep-alive requests on node:http. It imports nothing of ours, and is run with and without the preload.
import { once } from 'node:events';
import http from 'node:http';

export async function serve({ host, size }) {
  const body = Buffer.alloc(size, 1);
  const server = http.createServer((_request, response) => response.end(body));
  await once(server.listen(0, host), 'listening');
  return server.address().port;
}

export async function start({ host, type, depth, perSecond }, port, progress) {
  const agent = new http.Agent({ keepAlive: true });
  const get = () =>
    http.get({ host, port, agent }, (response) => {
      if (response.socket.type !== type) throw new Error(`A request went over ${response.socket.type ?? 'node:net'}`);
      response.resume().on('end', () => {
        progress.messages++;
        if (!perSecond) get();
      });
    });
  const begin = (count) => Array.from({ length: count }, get);
  if (perSecond) setInterval(begin, 1, perSecond / 1000);
  else begin(depth);
}
