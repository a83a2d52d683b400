import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { parseRoutes } from '../../packages/stack/dist/routes.js';
import { scratch } from '../cli/processes.js';
import { certificateFor } from '../http/certificate.js';
import { ownPorts } from '../ports.js';
import { checkCarried, checkPrimary, preloaded } from './preload.js';

const host = '127.0.0.1';
const PEM = certificateFor(host).ca;

t.test(
  "Node's own clients and servers move with nothing set or by a route, and are left alone outside one",
  async (t) => {
    const [port] = await ownPorts(1);
    const args = ['node-modules.cjs', host, port];
    for (const env of [{}, { VERBLINE_MS_TYPE: 'async+shm', VERBLINE_MS_ROUTES: `127.0.0.0/8:${port}` }])
      checkCarried(t, await preloaded(args, { ...env, PEM }), 'async+shm', 14 * 4);
    const other = await preloaded(args, {
      VERBLINE_MS_ROUTES: `127.0.0.2, ${host}:${port + 1}`,
      PEM,
      NODE_DEBUG: 'verbline',
    });
    t.strictSame([other.status, other.bytes], [0, {}]);
    t.equal(other.stderr.match(new RegExp(`route connect ${host}:${port} not routed`, 'g')).length, 14);
  },
);

t.test('a clustered program, whose workers get a message before they have started', async (t) => {
  for (const port of [0, ...(await ownPorts(1))]) await checkPrimary(t, { VERBLINE_MS_TYPE: 'async+shm' }, host, port);
});

t.test('the most specific route chooses the network, and the debug log says which', async (t) => {
  const program = `
    const server = net.createServer((socket) => socket.end()).listen(0);
    let left = 2;
    for (const host of ['127.0.0.1', '127.0.0.2']) {
      net.connect(server.address().port, host).on('error', () => {}).on('close', () => --left || server.close());
    }`;
  const env = { VERBLINE_MS_ROUTES: host, VERBLINE_MS_CLUSTER_ROUTES: '127.0.0.0/8', NODE_DEBUG: 'verbline' };
  const { status, stderr } = await preloaded(['--eval', program], env);
  t.equal(status, 0, 'address() is known at once', { stderr });
  t.match(stderr, /route listen \[::\]:\d+ -> async\+shm/);
  t.match(stderr, /route connect 127.0.0.1:\d+ -> async\+shm,async\+posix \(public\)/);
  t.match(stderr, /route connect 127.0.0.2:\d+ -> async\+shm,async\+posix \(cluster\)/);
});

t.test(
  'the program does not start with no route for a type without TCP, a bad route, or a Node that lacks a member',
  async (t) => {
    const lacking =
      '--import data:text/javascript,import(`node:net`).then(({Server})=>delete(Server.prototype._emitCloseIfDrained))';
    for (const [env, pattern] of [
      [{ VERBLINE_MS_TYPE: 'async+shm' }, /No route is set.*VERBLINE_MS_ROUTES=192\.0\.2\.0\/24/s],
      [{ VERBLINE_MS_ROUTES: 'db.example:5432' }, /ms_routes.*must be a list of subnets/is],
      [
        { VERBLINE_MS_ROUTES: host, NODE_OPTIONS: `${lacking} --import ./report.js --import verbline/register` },
        /lacks net.Server's _emitCloseIfDrained/,
      ],
    ]) {
      const { status, stderr, printed } = await preloaded(['--eval', 'console.log("ran")'], env);
      t.strictSame([status, printed], [1, '']);
      t.match(stderr, pattern);
    }
  },
);

const evaluate = (program, env, flags = []) => preloaded([...flags, '--eval', program], env);

const ONE_CONNECTION = `
  const server = net.createServer((socket) => socket.end()).listen(0, () => {
    const socket = net.connect(server.address().port, '127.0.0.1').resume().on('close', () => {
      const { members } = require('verbline/register').stack.public.stats();
      console.log(socket.type, members.map(({ type, dialled }) => type + ' ' + dialled).join());
      server.close();
    });
  });`;

t.test('-r works as --import does, the environment may come late, and stack counts what moved', async (t) => {
  const required = { NODE_OPTIONS: '--import ./report.js -r verbline/register' };
  t.equal((await evaluate(ONE_CONNECTION, required)).printed, 'async+shm async+shm 1,async+posix 0');
  const late = `process.env.VERBLINE_MS_TYPE = 'async+posix'; ${ONE_CONNECTION}`;
  t.equal((await evaluate(late, required)).printed, 'undefined async+posix 0');
});

t.test('async+posix alone changes nothing in Node', async (t) => {
  const program = `
    const members = () => [net.Socket, net.Server, tls.TLSSocket, child_process.ChildProcess]
      .flatMap(({ prototype }) => Object.values(Object.getOwnPropertyDescriptors(prototype)).map(({ value }) => value));
    const before = members();
    import('verbline/register').then(() => console.log(members().filter((each, at) => each !== before[at]).length));`;
  const changed = async (env) =>
    Number((await evaluate(program, { NODE_OPTIONS: '--import ./report.js', ...env })).printed);
  t.equal(await changed({ VERBLINE_MS_TYPE: 'async+posix' }), 0);
  t.ok((await changed({})) > 0);
});

t.test('a ceph.conf counts only where it is named', async (t) => {
  const HOME = scratch();
  mkdirSync(join(HOME, '.ceph'));
  const file = join(HOME, '.ceph/ceph.conf');
  writeFileSync(file, '[global]\nms_type = nonsense\n');
  t.equal((await evaluate('', { HOME })).status, 0);
  t.match(await evaluate('', { CEPH_CONF: file }), { status: 1, stderr: /nonsense/ });
});

for (const program of ['like-node', 'nock', 'opentelemetry']) {
  t.test(`${program} prints what it does on node:net`, async (t) => {
    const run = (env) => preloaded([`${program}.cjs`], { PEM, ...env });
    const plain = await run({ VERBLINE_MS_TYPE: 'async+posix' });
    t.match(plain, { status: 0, printed: /done$/ });
    for (const env of [{}, { VERBLINE_MS_TYPE: 'async+shm', VERBLINE_MS_ROUTES: '127.0.0.0/8,::1' }]) {
      const { status, printed, stderr, bytes } = await run(env);
      t.strictSame([status, printed, stderr], [0, plain.printed, plain.stderr]);
      t.ok(bytes['async+shm'] > 0, 'its connections moved');
    }
  });
}

t.test('V8 keeps moved sockets in its fast form', async (t) => {
  const { printed } = await preloaded(['--allow-natives-syntax', 'shapes.cjs']);
  t.equal(printed, 'async+shm true true, async+shm true true');
});

t.test('no two moved connections have the same ends', async (t) => {
  const program = `
    const random = Math.random;
    let draws = 0;
    const server = net.createServer().listen(0, '${host}', async () => {
      const ports = [];
      // The second dial draws the first one's port at first.
      const drawn = random();
      Math.random = () => (draws++ < 2 ? drawn : random());
      while (ports.length < 2) {
        net.connect(server.address().port, '${host}');
        const [socket] = await events.once(server, 'connection');
        ports.push(socket.type + socket.remotePort);
      }
      console.log(new Set(ports).size, ports.every((port) => port.startsWith('async+shm')));
      process.exit();
    });`;
  t.equal((await preloaded(['-e', program])).printed, '2 true');
});

t.test('failed attempts leave no listeners, and a socket that was sent away is not kept', async (t) => {
  const program = `
    const { stack } = require('verbline/register');
    const server = net.createServer().listen(0, '${host}', async () => {
      const { port } = server.address();
      const [second, socket] = [net.createServer(), new net.Socket()];
      for (let left = 3; left > 0; left--) await events.once(second.listen(port, '${host}'), 'error');
      const child = child_process.spawn(process.execPath, ['-e', 'net.connect(' + port + ').on("error", () => {}); process.on("message", () => {})'],
        { stdio: ['ignore', 'ignore', 'ignore', 'ipc'], env: {} });
      const [accepted] = await events.once(server, 'connection');
      const before = stack.public.stats().connections;
      await new Promise((resolve) => child.send('yours', accepted, resolve));
      const after = stack.public.stats().connections;
      server.close();
      for (let left = 3; left > 0; left--) await new Promise((resolve) => socket.connect(port, '${host}').once('error', () => {}).once('close', resolve));
      console.log(before, after, second.listenerCount('listening'), socket.listenerCount('connect'));
      child.kill();
      process.exit();
    });`;
  t.equal((await preloaded(['-e', program])).printed, '1 0 1 1');
});

t.test('a moved socket is refused in the call that would send it, and a pausing server keeps TCP', async (t) => {
  const program = `
    const child = child_process.spawn(process.execPath, ['-e', 'process.once("message", (_, socket) => socket.end("sent"))'], { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
    const send = (socket) => {
      try { child.send('yours', socket); } catch ({ code }) { socket.end(code); }
    };
    (async () => {
      for (const pauseOnConnect of [false, true]) {
        const server = net.createServer({ pauseOnConnect }, send).listen(0).unref();
        console.log(String(await net.connect(server.address().port).toArray()));
      }
    })();`;
  t.equal((await evaluate(program, {})).printed, 'ERR_INVALID_HANDLE_TYPE\nsent');
});

t.test('the forms of a route', async (t) => {
  for (const [text, address, port, expected] of [
    ['192.0.2.0/24:5432', '192.0.2.9', 5432, true],
    ['192.0.2.0/24:5432', '::ffff:192.0.2.9', 5432, true],
    ['192.0.2.0/24:5432', '192.0.3.9', 5432, false],
    ['192.0.2.7:80-89', '192.0.2.7', 89, true],
    ['192.0.2.7:80-89', '192.0.2.7', 90, false],
    ['[2001:db8::/64]:80', '2001:db8::5', 80, true],
    ['[2001:db8::]/64:80', '2001:db8::5', 80, true],
    ['2001:db8::/64', '2001:db8::5%eth0', 1, true],
    ['::1', '::1', 80, true],
    ['2001:db8::7', '2001:db8::8', 80, false],
    ['[::/0]', '192.0.2.1', 80, false],
  ]) {
    const [route] = parseRoutes(text);
    t.equal(route.hasAddress(address) && route.hasPort(port), expected, `${text} and ${address} port ${port}`);
  }
  const bad = [
    '192.0.2.0/33',
    '192.0.2',
    '192.0.2.1:0',
    '192.0.2.1:9-8',
    '192.0.2.1:65536',
    '2001:db8::1:80',
    '[192.0.2.1]',
    ':80',
  ];
  t.strictSame(bad.filter(parseRoutes), []);
});
