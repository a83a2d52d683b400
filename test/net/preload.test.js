import t from 'tap';
import { parseRoutes } from '../../packages/stack/dist/routes.js';
import { certificateFor } from '../http/certificate.js';
import { ownPorts } from '../ports.js';
import { checkCarried, checkPrimary, preloaded } from './preload.js';

const host = '127.0.0.1';
const PEM = certificateFor(host).ca;

t.test("Node's own clients and servers go through a route, and are left alone without one", async (t) => {
  const [port] = await ownPorts(1);
  const args = ['node-modules.cjs', host, port];
  checkCarried(t, await preloaded(args, { VERBLINE_MS_ROUTES: `127.0.0.0/8:${port}`, PEM }), 'async+posix', 14 * 4);
  const other = await preloaded(args, {
    VERBLINE_MS_ROUTES: `127.0.0.2, ${host}:${port + 1}`,
    PEM,
    NODE_DEBUG: 'verbline',
  });
  t.strictSame([other.status, other.bytes], [0, {}]);
  t.equal(other.stderr.match(new RegExp(`route connect ${host}:${port} not routed`, 'g')).length, 14);
});

t.test('a clustered program, whose workers get a message before they have started', async (t) => {
  for (const port of [0, ...(await ownPorts(1))])
    await checkPrimary(t, { VERBLINE_MS_TYPE: 'async+posix' }, host, port);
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
  t.match(stderr, /route listen 127.0.0.1:\d+ -> async\+posix \(public\)/);
  t.match(stderr, /route connect 127.0.0.1:\d+ -> async\+posix \(public\)/);
  t.match(stderr, /route connect 127.0.0.2:\d+ -> async\+posix \(cluster\)/);
});

t.test('the program does not start with no route, a bad one, or a Node that lacks a member', async (t) => {
  const lacking =
    '--import data:text/javascript,import(`node:net`).then(({Server})=>delete(Server.prototype._listen2))';
  for (const [env, pattern] of [
    [{}, /No route is set.*VERBLINE_MS_ROUTES=192\.0\.2\.0\/24:5432/s],
    [{ VERBLINE_MS_ROUTES: 'db.example:5432' }, /ms_routes.*must be a list of subnets/is],
    [
      { VERBLINE_MS_ROUTES: host, NODE_OPTIONS: `${lacking} --import ./report.js --import verbline/register` },
      /lacks net.Server's _listen2/,
    ],
  ]) {
    const { status, stderr, printed } = await preloaded(['--eval', 'console.log("ran")'], env);
    t.strictSame([status, printed], [1, '']);
    t.match(stderr, pattern);
  }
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
