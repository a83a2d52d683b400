// An HTTP worker of node:cluster that answers with its id. WAY says how it listens.
import cluster from 'node:cluster';
import http from 'node:http';

const { WAY: way, HOST: host, PORT: port, SETTINGS: settings } = process.env;
const server = http.createServer(({ socket }, response) =>
  response.end(`${cluster.worker.id} ${socket.localPort} ${socket.type ?? 'async+posix'}`),
);
if (way === 'preload') server.listen(port, host);
else {
  const transport = await (await import('verbline')).createTransport(undefined, JSON.parse(settings));
  if (way === 'attach') (await import('verbline/net')).attach(server, transport).listen(port, host);
  else if (way === 'serve') await (await import('verbline/http')).serve(server, transport, { host, port });
  else {
    (await transport.listen({ host, port })).on('connection', (connection) => server.emit('connection', connection));
    process.send('listening');
  }
}
