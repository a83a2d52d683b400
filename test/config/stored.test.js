// What users have stored opens in every later version. The fixtures are never edited.
import { readFileSync } from 'node:fs';
import t from 'tap';
import { createTransport, loadConfig } from 'verbline';
import { createMessenger } from 'verbline/messenger';
import { fixture } from './support.js';

const expected = JSON.parse(readFileSync(fixture('format-1.json'), 'utf8'));

for (const name of ['format-1.conf', 'format-1.json']) {
  t.test(`${name} opens whole`, async (t) => {
    const config = await loadConfig({ file: fixture(name), env: {}, onWarning() {} });
    t.strictSame({ ...config.settings }, expected);
  });
}

t.test('address strings connect', async (t) => {
  const transport = await createTransport('async+posix');
  const [server, client] = await Promise.all(['osd.0', 'client.a'].map((name) => createMessenger(transport, { name })));
  t.teardown(() => Promise.all([client.close(), server.close()]).then(() => transport.close()));
  server.handle(1, ({ data }) => ({ data }));
  const [, port, nonce = ''] = /:(\d+)(\/\d+)?$/.exec(await server.bind({ host: '127.0.0.1' }));
  const place = `127.0.0.1:${port}`;
  for (const address of [
    place,
    `async+posix://${place}${nonce}`,
    `async+rdma://127.0.0.1:${Number(port) + 1}${nonce},async+posix://${place}${nonce}`,
    `v2:${place}${nonce}`,
    `[v2:${place}${nonce},v1:127.0.0.1:6789/0]`,
  ]) {
    const { data } = await client.connect(address).request({ type: 1, data: Buffer.from('hello') });
    t.equal(String(data), 'hello', address);
  }
});
