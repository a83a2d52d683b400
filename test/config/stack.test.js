import { once } from 'node:events';
import t from 'tap';
import { createStack, createTransport } from 'verbline';
import { standIn } from './stand-in.js';
import { echoes, failure, listenAndEcho, load, run } from './support.js';

async function open(t, config, options) {
  const stack = await createStack(config, options);
  t.teardown(() => stack.close());
  return stack;
}

// Each test has loopback addresses of its own, so that no other program holds its ports.
const own = (last) => `127.${1 + ((process.pid >> 8) % 254)}.${process.pid % 256}.${last}`;
const firstAddress = async (transport, options) => (await transport.listen(options)).addresses()[0];

t.test('an outside backend is chosen by the file, with settings for each network', async (t) => {
  const lines = ['[global]', 'ms type = async+card', 'ms public type = async+posix', 'ms_async_card_fault = none'];
  const text = [...lines, 'ms tcp nodelay = no', 'ms cluster tcp nodelay = yes', 'ms_async_card_fualt = 1'].join('\n');
  const [card, warnings] = [standIn('card'), []];
  const config = await load(text);
  t.strictSame(config.warnings, [], "the backend's keys wait for the backend");
  const stack = await open(t, config, { backends: [card], onWarning: (warning) => warnings.push(warning) });
  t.strictSame([stack.public.type, stack.cluster.type], ['async+posix', 'async+card']);
  t.hasStrict(card.seen, [{ settings: { ms_tcp_nodelay: true } }]);
  t.match(warnings, [{ message: /:7: .*did you mean ms_async_card_fault/ }]);
  t.match(await failure(createStack(config)), { code: 'ERR_VERBLINE_MS_TYPE', message: /ceph.conf:2: / });
  t.equal((await open(t, await load(text, { backends: [card] }))).cluster.type, 'async+card');
});

t.test('a network that cannot run rejects at once, names its lines, and closes the other', async (t) => {
  const card = standIn('card');
  const config = await load('[osd]\nms_type = async+card\nms_cluster_async_card_fault = probe\n', { backends: [card] });
  t.match(await failure(createStack(config)), {
    code: 'ERR_VERBLINE_UNAVAILABLE',
    message:
      /^The cluster network: async\+card cannot run: there is no card\n.*ms_type = async\+card \(.*ceph.conf:2\)/,
    hint: 'Fit a card.',
  });
  t.match(card.seen, [{ closed: true }]);
});

t.test('ports come from the range, in order, until it is full', async (t) => {
  const stack = await open(t, { public_addr: own(1), ms_bind_port_min: 6800, ms_bind_port_max: 6801 });
  const listener = await listenAndEcho(stack.public);
  t.hasStrict(listener.address(), { address: own(1), port: 6800 });
  t.hasStrict(await firstAddress(stack.cluster), { host: own(1), port: 6801 }, 'cluster falls back to public');
  t.match(await failure(stack.public.listen()), { code: 'EADDRINUSE', message: /ports 6800 to 6801/ });
  t.ok(await echoes(await stack.cluster.connect(listener.addresses())));
  t.hasStrict(await firstAddress(stack.public, { port: 6900 }), { host: own(1), port: 6900 });
  t.match(await failure(createStack({ ms_cluster_bind_port_min: 7400 })), { message: /7300.* is below .*7400/ });
});

t.test('each search for a port goes on from the last, and starts over at the end', async (t) => {
  const card = standIn('card');
  const settings = { ms_type: 'async+card', public_addr: own(10), ms_bind_port_max: 6819 };
  const stack = await open(t, settings, { backends: [card] });
  const listeners = [];
  while (listeners.length < 10) listeners.push(await stack.public.listen());
  listeners.push(...(await Promise.all(listeners.map(() => stack.public.listen()))));
  t.equal(card.seen.flatMap(({ requests }) => requests).length, 20, 'one try for each');
  await listeners[3].close();
  t.equal((await stack.public.listen()).address().port, 6803);
  t.match(await failure(stack.public.listen()), { code: 'EADDRINUSE' });
});

t.test("a list's members stay within the range", async (t) => {
  const settings = { ms_type: 'async+card,async+posix', public_addr: own(2), ms_bind_port_max: 6804 };
  const stack = await open(t, settings, { backends: [standIn('card', 2)] });
  t.match((await stack.public.listen()).addresses(), [{ port: 6802 }, { port: 6800 }]);
  t.match((await stack.cluster.listen()).addresses(), [{ port: 6803 }, { port: 6801 }]);
  t.match(await failure(stack.public.listen()), { code: 'EADDRINUSE' });
});

t.test('addresses', async (t) => {
  const hostOf = async (settings, network = 'public') => (await firstAddress((await open(t, settings))[network])).host;
  t.equal(await hostOf({}), '127.0.0.1');
  t.equal(await hostOf({ public_network: '203.0.113.0/24, 127.0.0.0/8', public_network_interface: 'lo' }), '127.0.0.1');
  t.equal(await hostOf({ public_network: '127.0.0.0/8', public_addr: own(3) }), own(3));
  t.equal(await hostOf({ public_addr: own(3), cluster_addr: `v2:${own(4)}:0/0` }, 'cluster'), own(4));

  const vector = await open(t, { public_addrv: `[v1:${own(5)}:6789,v2:${own(5)}:3300]` });
  t.hasStrict(await firstAddress(vector.public), { host: own(5), port: 3300 });
  t.hasStrict(await firstAddress(vector.cluster), { host: own(5), port: 6800 }, 'the port is not inherited');

  const behindNat = await open(t, { public_bind_addr: `${own(6)}:7000`, public_addr: '203.0.113.9:7001' });
  const listener = await listenAndEcho(behindNat.public);
  t.match([listener.address(), ...listener.addresses()], [{ address: own(6) }, { host: '203.0.113.9', port: 7001 }]);
  t.ok(await echoes(await behindNat.public.connect({ host: own(6), port: 7000 })));
});

t.test("what address() gives can be dialled, and other modules' names for an address are refused", async (t) => {
  const backends = [standIn('card', 2)];
  const transports = [await createTransport(), await createTransport('async+card,async+posix', {}, { backends })];
  t.teardown(() => Promise.all(transports.map((transport) => transport.close())));
  for (const transport of [...transports, (await open(t, {})).public]) {
    const listener = await listenAndEcho(transport, { address: own(11) });
    t.equal((await transport.connect(listener.address())).remoteAddress, own(11));
    const refusal = { name: 'TypeError', hint: /\{ host, port \}/ };
    for (const wrong of [{ hostname: own(11), port: 1 }, { path: 'x.sock', port: 1 }, 1]) {
      t.match([await failure(transport.connect(wrong)), await failure(transport.listen(wrong))], [refusal, refusal]);
    }
  }
});

t.test('ms_bind_before_connect dials from the network', async (t) => {
  const stack = await open(t, { public_addr: own(7), cluster_addr: own(8), ms_cluster_bind_before_connect: true });
  const listener = await stack.public.listen();
  const [[accepted]] = await Promise.all([once(listener, 'connection'), stack.cluster.connect(listener.addresses())]);
  t.equal(accepted.remoteAddress, own(8));
});

t.test('ms_bind_retry_count waits for a port, but not past close', async (t) => {
  const settings = { public_addr: `${own(9)}:7000`, ms_bind_retry_count: 1000 };
  const stack = await open(t, { ...settings, ms_bind_retry_delay: 0.02 });
  const patient = await open(t, { ...settings, ms_bind_retry_delay: 3600 });
  const holder = await stack.public.listen();
  const [waiting, forever] = [stack.public.listen(), failure(patient.public.listen())];
  await new Promise(setImmediate);
  await patient.close();
  t.match(await forever, { code: 'ERR_VERBLINE_CLOSED' });
  await holder.close();
  t.equal((await waiting).address().port, 7000);
});

t.test('a subnet that this host is not on', async (t) => {
  const text = '[global]\ncluster network = 203.0.113.0/24\n';
  const expected = { code: 'EADDRNOTAVAIL', message: /203.0.113.0\/24 \(.*ceph.conf:2\); it has .*127.0.0.1 \(lo\)/ };
  t.match(await failure(createStack(await load(text))), expected, 'stops an OSD at once');
  const client = await open(t, await load(text, { name: 'client.admin' }));
  t.match(await failure(client.cluster.listen()), expected, 'and a client only if it listens there');
  t.match(await failure(createStack({ public_network: '127.0.0.0/8', public_network_interface: 'eth9' })), {
    message: /public_network_interface = eth9/,
  });
  t.match(await failure(createStack({ public_network: '127.0.0.0/8', ms_bind_ipv4: false })), { hint: /ms_bind_ipv4/ });
});

t.test('createTransport checks its settings, and reads no environment', async (t) => {
  const warnings = [];
  const onWarning = ({ message }) => warnings.push(message);
  process.env.VERBLINE_MS_TYPE = 'async+dpdk';
  const transport = await createTransport(undefined, { ms_tcp_nodely: 1, msTcpNodelay: 1, fsid: 'x' }, { onWarning });
  t.equal(transport.type, 'async+posix');
  t.match(warnings, [/^ms_tcp_nodely .* did you mean ms_tcp_nodelay/, /did you mean ms_tcp_nodelay/]);
  t.equal(warnings.length, 2);
  t.match(await failure(createTransport('async', { ms_tcp_nodelay: 2, ms_close_timeout: -1 })), {
    message: /^ms_tcp_nodelay = 2: must be true or false\nms_close_timeout = -1: /,
  });
  const [backends, settings] = [[standIn('card')], { ms_cluster_type: 'async+card' }];
  t.equal((await createTransport(undefined, settings, { backends, network: 'cluster' })).type, 'async+card');
  t.equal((await createTransport('async', settings, { backends, network: 'cluster' })).type, 'async+posix');
  t.match(await failure(createStack(Promise.resolve({}))), { name: 'TypeError' }, 'a forgotten await');
  t.match(await failure(createTransport({ ms_type: 'async' })), { name: 'TypeError' });
});

t.test('a misspelt or retired type is an error that says what to use', async (t) => {
  const advice = { 'async+rmda': /async\+rdma/, rdma: /async\+rdma/, simple: /async\+posix/, 'async+dpdk': /no DPDK/ };
  for (const [type, hint] of Object.entries({ ...advice, xio: /Accelio/, 'async+posix,': /once/ })) {
    t.match(await failure(createTransport(type)), { code: 'ERR_VERBLINE_MS_TYPE', hint }, type);
    t.match(await failure(load(`[global]\nms_type = ${type}\n`)), { message: /ceph.conf:2: /, hint }, type);
  }
});

t.test('plain TCP loads neither zod, the reader nor RDMA', async (t) => {
  const hook = `export function resolve(specifier, context, next) {
    if (/^zod|\\/(config|verbs|native)\\//.test(specifier)) throw new Error('loaded ' + specifier);
    return next(specifier, context);
  }`;
  const program = (
    settings,
  ) => `(await import('node:module')).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
    const transport = await (await import('verbline')).createTransport('async+posix', ${settings});
    await transport.connect((await transport.listen()).addresses());
    await transport.close();`;
  const start = (settings) => run(process.execPath, ['--input-type=module', '-e', program(settings)]);
  t.hasStrict(await start('{}'), { status: 0, stderr: '' });
  t.match(await start('{ ms_tcp_nodelay: false }'), { status: 1, stderr: /loaded / }, 'the hook sees what is loaded');
});

// With zod loaded the heap is past the size from which V8 answers large chunks with full collections.
t.test("zod is loaded only for a program's own schemas", async (t) => {
  const report = 'data:text/javascript,process.on("exit", () => console.log("__zod_globalConfig" in globalThis))';
  const loadsZod = async (args, env = {}) => {
    const { status, stdout, stderr } = await run(process.execPath, ['--import', report, ...args], { env });
    t.equal(status, 0, stderr);
    return JSON.parse(stdout.trim().split('\n').at(-1));
  };
  const program = (text) => ['--input-type=module', '-e', `import * as verbline from 'verbline'; ${text}`];
  for (const type of ['async+posix', 'async+shm', 'async+rdma', 'async+iwarp']) {
    const open = `await verbline.createTransport('${type}', settings).catch(({ message }) => assert(/cannot run/.test(message)))`;
    const text = `import assert from 'node:assert'; for (const settings of [{}, { ms_close_timeout: 1 }]) ${open};`;
    t.equal(await loadsZod(program(text)), false, type);
  }
  t.equal(await loadsZod(program('await verbline.createStack(await verbline.loadConfig({ file: false }));')), false);
  const routed = { VERBLINE_MS_ROUTES: '127.0.0.1' };
  t.equal(await loadsZod(['--import', 'verbline/register', '-e', ''], routed), false, 'the preload');
  t.equal(await loadsZod(['packages/cli/dist/bin.js', 'config', 'show']), false, 'a command');
  t.equal(await loadsZod(program("await import('verbline/core');")), true, 'the builders of schemas do load it');
});
