// A list that has TCP begins as TCP, and moves only with a peer that agrees.
import { once } from 'node:events';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { createTransport } from 'verbline';
import { createMessenger } from 'verbline/messenger';
import { ownPorts } from '../ports.js';
import { eventually } from '../wait.js';

/** `unable` has the settings, or else `disable` the means, by which a listener's faster member fails each set-up. */
export function testMoving(t, { name, type, settings, host }, { unable, disable }) {
  const LIST = `${type},async+posix`;

  async function open(t, msType = LIST, more = {}) {
    const warnings = [];
    const options = { onWarning: (warning) => warnings.push(warning) };
    const transport = await createTransport(msType, { ...settings, ...more }, options);
    t.teardown(() => transport.close());
    return Object.assign(transport, { warnings });
  }

  /** It speaks first, and then echoes. */
  const greet = (connection) => {
    connection.on('error', () => {}).write('hello ');
    connection.pipe(connection);
  };
  const serve = async (transport, port) => (await transport.listen({ host, port })).on('connection', greet);
  const talk = async (dialling) => {
    const connection = await dialling;
    const [greeting] = await once(connection, 'data');
    return `${connection.type ?? 'plain'}: ${greeting}${await text(connection.end('there'))}`;
  };

  t.test(`${name}: a list takes one port, and moves with whoever has the member`, async (t) => {
    const [port] = await ownPorts(3);
    const [server, client] = [await open(t), await open(t)];
    const listener = await serve(server, port);
    await serve(server, port + 1);
    t.strictSame(listener.addresses(), [
      { type, host, port },
      { type: 'async+posix', host, port },
    ]);
    const moved = `${type}: hello there`;
    t.equal(await talk(client.connect({ host, port })), moved);
    t.equal(await talk(client.connect(listener.addresses())), moved);
    t.equal(await talk((await open(t, type)).connect({ host, port })), moved, 'a dialer with no TCP');
    t.equal(await talk(client.connect({ host, port, type: 'async+posix' })), 'async+posix: hello there');
    t.match(server.stats(), { accepted: 4, members: [{ accepted: 3 }, { accepted: 1 }] });
    t.strictSame([client.stats().fallbacks, client.warnings, server.warnings], [0, [], []]);
  });

  t.test(`${name}: a dial from the wildcard address, which Node gives with a localPort, moves too`, async (t) => {
    const { port } = (await serve(await open(t))).address();
    const client = await open(t);
    t.equal(await talk(client.connect({ host, port, localAddress: '0.0.0.0' })), `${type}: hello there`);
    t.strictSame(client.warnings, []);
  });

  t.test(`${name}: an address that was stored with the next ports still connects`, async (t) => {
    const server = await createMessenger(await open(t), { name: 'osd.0' });
    const client = await createMessenger(await open(t), { name: 'client.a' });
    t.teardown(() => Promise.all([client.close(), server.close()]));
    server.handle(0x1000, () => ({ data: 'answered' }));
    const [port] = await ownPorts(3);
    await server.bind({ host, port });
    const offset = { 'async+rdma': 1, 'async+iwarp': 2 }[type] ?? 0;
    const session = client.connect(`${type}://${host}:${port + offset},async+posix://${host}:${port}`);
    t.equal(String((await session.request({ type: 0x1000 })).data), 'answered');
    t.equal(session.type, type);
  });

  t.test(`${name}: a plain client gets no byte of ours, from an even port or an odd one`, async (t) => {
    const { port } = (await serve(await open(t))).address();
    for (const localPort of await ownPorts(2))
      t.equal(await talk(net.connect({ host, port, localPort })), 'plain: hello there');
  });

  t.test(`${name}: nor does a plain server, which is asked once and moved to when it is upgraded`, async (t) => {
    const [port] = await ownPorts(1);
    const plain = net.createServer(greet).listen(port, host);
    const client = await open(t);
    for (let count = 0; count < 5; count++)
      t.equal(await talk(client.connect({ host, port })), 'async+posix: hello there');
    t.equal(client.stats().fallbacks, 5);
    t.match(client.warnings[0], { code: 'VERBLINE_FALLBACK', message: `did not offer ${type}` });
    t.ok(client.warnings.length < 5, 'the answer is remembered');
    await once(plain.close(), 'close');
    await serve(await open(t), port);
    await eventually(async () => (await talk(client.connect({ host, port }))).startsWith(type));
  });

  t.test(`${name}: a move that fails leaves one connection on TCP, and is not tried at each dial`, async (t) => {
    const [server, client] = [await open(t, LIST, unable), await open(t)];
    const at = { host, port: (await serve(server)).address().port };
    await disable(t, () => open(t).then((other) => other.connect(at)));
    const { accepted } = server.stats();
    for (let count = 0; count < 3; count++) t.equal(await talk(client.connect(at)), 'async+posix: hello there');
    t.strictSame([server.stats().accepted - accepted, client.stats().fallbacks, client.warnings.length], [3, 3, 1]);
  });
}
