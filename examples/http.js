// An ordinary HTTP server and client, over whichever backend is named.
//   node examples/http.js async+rdma 192.0.2.1
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { createTransport } from 'verbline';
import { createAgent, serve } from 'verbline/http';

const [msType, host = '127.0.0.1'] = process.argv.slice(2);
const transport = await createTransport(msType);

const server = http.createServer(({ socket }, response) => {
  response.end(`Hello, ${socket.remoteAddress}, over ${socket.type}`);
});
await serve(server, transport, { host });

const request = http.get({ host, port: server.address().port, agent: createAgent(transport) });
const [response] = await once(request, 'response');
console.log(await text(response));

server.close();
