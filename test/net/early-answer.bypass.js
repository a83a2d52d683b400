// A server answers an upload early, so the response ends while the last write awaits its confirmation.
import { once } from 'node:events';
import http from 'node:http';
import t from 'tap';
import { createTransport } from 'verbline';
import { createAgent, serve } from 'verbline/http';
import { bypassSetup } from '../bypass/bypass.mjs';

const { type, host } = bypassSetup;

t.test("a request's finish comes before the end of its response, as on TCP", async (t) => {
  const transport = await createTransport(type);
  t.teardown(() => transport.close());
  const server = http.createServer();
  const { port } = (await serve(server, transport, { host })).address();
  const request = http.request({ host, port, method: 'POST', agent: createAgent(transport, { keepAlive: true }) });
  request.write('first');
  const [upload, answer] = await once(server, 'request');
  answer.flushHeaders();
  const [response] = await once(request, 'response');
  const order = [];
  const heard = (emitter, event) => once(emitter, event).then(() => order.push(event));
  const both = Promise.all([heard(request, 'finish'), heard(response.resume(), 'end')]);
  upload.socket.once('pause', () => {
    answer.end();
    request.end('last');
  });
  request.write(Buffer.alloc(upload.readableHighWaterMark));
  await both;
  t.strictSame(order, ['finish', 'end']);
  server.close().closeAllConnections();
});
