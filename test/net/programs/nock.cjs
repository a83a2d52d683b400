// nock answers some requests itself, and lets the others through.
const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const { text } = require('node:stream/consumers');

// nock needs it, and Node 20 lacks it.
Promise.withResolvers ??= () => {
  const parts = {};
  return Object.assign(parts, { promise: new Promise((resolve, reject) => Object.assign(parts, { resolve, reject })) });
};
const { default: nock } = require('nock');

const get = async (client, url) => text((await once(client.get(url, { agent: false }), 'response'))[0]);

void (async () => {
  let dials = 0;
  const server = http.createServer((_request, response) => response.end('real')).on('connection', () => dials++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const where = `127.0.0.1:${server.address().port}`;
  console.log(await get(http, `http://${where}/`), dials);
  for (const [client, scheme] of [
    [http, 'http'],
    [https, 'https'],
  ]) {
    nock(`${scheme}://${where}`).get('/mocked').reply(200, `mocked ${scheme}`);
    console.log(await get(client, `${scheme}://${where}/mocked`), dials);
  }
  server.close();
  console.log('done');
})();
