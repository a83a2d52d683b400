// Devices are renamed, addresses come late and in every form, and descriptors run out, while the process carries on.
import { closeSync, openSync } from 'node:fs';
import t from 'tap';
import { createStack, loadConfig } from 'verbline';
import { nativeProvider } from '../../packages/verbs/dist/index.js';
import {
  closed,
  echo,
  eventually,
  failureOf,
  oneForEachDevice,
  roundTrip,
  rxe,
  scenario,
  serve,
  shell,
  transportFor,
} from './harness/scenario.js';

/** Gives the device that carried it. */
async function echoOnce(transport, at) {
  const connection = await transport.connect(at);
  const { device } = connection.stats().rdma;
  await roundTrip(connection);
  await closed(connection.end());
  return device;
}

function addAddress(t, address, netdev) {
  shell(`ip address add ${address} dev ${netdev}${address.includes(':') ? ' nodad' : ''}`);
  t.teardown(() => shell(`ip address delete ${address} dev ${netdev}`));
}

scenario(t, 'a device is renamed', async (t, setup) => {
  const transport = await transportFor(t, setup);
  const { at } = await serve(transport, setup.host, echo);
  const before = await transport.connect(at);
  shell(`rdma dev set ${setup.device} name renamed0`);
  t.teardown(() => shell(`rdma dev set renamed0 name ${setup.device}`));
  t.equal(await echoOnce(transport, at), 'renamed0');
  t.equal(await roundTrip(before), 64);
  await closed(before.end());
});

scenario(t, 'every form of address works, or is refused with the reason', async (t, setup) => {
  const { host, netdev, device } = setup;
  const [global, linkLocal] = ['2001:db8:7::1', `fe80::77%${netdev}`];
  addAddress(t, `${global}/64`, netdev);
  addAddress(t, 'fe80::77/64', netdev);
  const hasGid = ({ raw }) => raw[15] === 0x77;
  if (device === rxe.device) await eventually(() => [...nativeProvider().gids(device, 1)].some(hasGid));
  const transport = await transportFor(t, setup);
  for (const [listenOn, ...dials] of [
    ['::', { host }, { host: global }, { host: `::ffff:${host}` }],
    ['0.0.0.0', { host, localAddress: '0.0.0.0' }],
    [`::ffff:${host}`, { host }],
    ['2001:0db8:7:0:0:0:0:1', { host: global, localAddress: '::' }],
    [linkLocal, { host: linkLocal }],
  ]) {
    const listener = await serve(transport, listenOn, echo);
    const { port } = listener.address();
    for (const dial of dials) {
      const outcome = await echoOnce(transport, { ...dial, port }).catch((error) => error.message);
      t.equal(outcome, device, `${JSON.stringify(dial)} reaches ${listenOn}`);
    }
    if (listenOn === '::') {
      await t.rejects(transport.listen({ host: '0.0.0.0', port }), { code: 'EADDRINUSE' });
      for (const own of ['0.0.0.0', '::', '::1']) {
        await t.rejects(transport.connect({ host: own, port }), { code: 'ERR_VERBLINE_NO_DEVICE' }, own);
      }
    }
    await listener.close();
  }
});

scenario(
  t,
  'a bind waits for its address, or for one in its network',
  async (t, { type, netdev }) => {
    const retries = { ms_type: type, ms_bind_retry_count: 600, ms_bind_retry_delay: 0.1 };
    const args = Object.entries({ ...retries, public_network: '203.0.113.0/24' }).map(
      ([key, value]) => `--${key}=${value}`,
    );
    const given = await createStack({ ...retries, public_addr: '203.0.113.7' });
    const chosen = await createStack(await loadConfig({ name: 'osd.1', args }));
    t.teardown(() => Promise.all([given.close(), chosen.close()]));
    const listening = Promise.all([given.public.listen(), chosen.public.listen()]);
    await new Promise(setImmediate);
    addAddress(t, '203.0.113.7/24', netdev);
    t.strictSame(
      (await listening).map((listener) => listener.address().address),
      ['203.0.113.7', '203.0.113.7'],
    );
  },
  oneForEachDevice,
);

scenario(t, 'with few descriptors left, a dial works or says so, and works once they are back', async (t, setup) => {
  const transport = await transportFor(t, setup);
  const { at } = await serve(transport, setup.host, echo);
  shell(`prlimit --pid ${process.pid} --nofile=100:`);
  t.teardown(() => shell(`prlimit --pid ${process.pid} --nofile=1024:`));
  const outcomes = new Set();
  for (let left = 0; left < 12; left++) {
    const files = [];
    try {
      for (;;) files.push(openSync('/dev/null'));
    } catch {
      for (const file of files.splice(0, left)) closeSync(file);
    }
    const error = await failureOf(echoOnce(transport, at));
    transport.stats();
    for (const file of files) closeSync(file);
    // Over TCP, libuv resets a connection that it has no descriptor to accept.
    const isNamed = error && /EMFILE|disconnected during the RDMA set-up/.test(error.message);
    outcomes.add(isNamed ? 'EMFILE' : (error?.message ?? 'works'));
  }
  t.strictSame([...outcomes], ['EMFILE', 'works']);
  t.strictSame([...new Set(transport.warnings.map(({ code }) => code).concat('EMFILE'))], ['EMFILE']);
  t.equal(await echoOnce(transport, at), setup.device);
});

scenario(
  t,
  "a path to a GID other than the TCP peer's address is set up on another thread",
  async (t, setup) => {
    const transport = await transportFor(t, setup, { ms_async_rdma_device_name: setup.device });
    const { at } = await serve(transport, '127.0.0.1', echo);
    const devices = await Promise.all([1, 2, 3].map(() => echoOnce(transport, at)));
    t.strictSame([...new Set(devices)], [setup.device]);
  },
  oneForEachDevice.filter(({ device }) => device === rxe.device),
);

scenario(
  t,
  'an address on a VLAN is known to be on its iWARP device',
  async (t, setup) => {
    shell(`ip link add link ${setup.netdev} name vlan7 up type vlan id 7`);
    t.teardown(() => shell('ip link delete vlan7'));
    shell('ip address add 203.0.113.9/24 dev vlan7');
    const transport = await transportFor(t, { type: 'async+rdma' });
    await t.rejects(transport.listen({ host: '203.0.113.9' }), { message: /is on siw0, which is an iWARP device/ });
  },
  oneForEachDevice.filter(({ device }) => device !== rxe.device),
);
