// RDMA is chosen where it cannot run, and the program falls back to TCP in silence or fails without saying why.
import { realpathSync } from 'node:fs';
import t from 'tap';
import {
  asOrdinaryUser,
  createTransport,
  echo,
  failureOf,
  oneForEachDevice,
  rdmaSetups,
  roundTrip,
  scenario,
  serve,
  shell,
  startPeer,
  transportFor,
} from './harness/scenario.js';

const libraryFile = (name) => realpathSync(new RegExp(`=> (\\S*/${name})$`, 'm').exec(shell('ldconfig -p'))[1]);
/** A prefix that runs a command with mounts of its own. */
const after = (script) => ['unshare', '--mount', 'sh', '-ec', `${script}; exec "$@"`, 'sh'];
const without = (library) => after(`mount --bind /dev/null ${libraryFile(library)}`);
const emptied = (folder) => `mount -t tmpfs none ${folder}`;
const copiesOfNodes = `cp -a /dev/infiniband /dev/shm/nodes; chmod 600 /dev/shm/nodes/*; mount --bind /dev/shm/nodes /dev/infiniband`;

const pieces = {
  'the addon': [{ env: { ...process.env, VERBLINE_ADDON: '/nowhere.node' } }, /addon was not built/, /build:native/],
  'the verbs library': [{ prefix: without('libibverbs.so.1') }, /library libibverbs is missing/, /libibverbs1/],
  'kernel support': [{ prefix: after(emptied('/sys/class')) }, /kernel support for RDMA/, /modprobe/],
  'a device': [{ prefix: after(emptied('/sys/class/infiniband')) }, /no RDMA device/, /rdma link add/],
  'the device nodes': [{ prefix: after(emptied('/dev/infiniband')) }, /hidden from this process/, /PrivateDevices/],
  permission: [{ prefix: [...after(copiesOfNodes), ...asOrdinaryUser] }, /no permission to open/, /chmod/],
};

for (const [piece, [options, message, hint]] of Object.entries(pieces)) {
  t.test(`without ${piece}, RDMA fails at once and says so, and TCP works`, async (t) => {
    const peer = await startPeer(t, undefined, options);
    for (const { type } of oneForEachDevice) {
      const error = await failureOf(peer.run(async (_, type) => void (await createTransport(type)), type));
      t.match(error, { code: 'ERR_VERBLINE_UNAVAILABLE', message, hint }, type);
    }
    const overTcp = peer.run(async () => {
      const transport = await createTransport('async+posix');
      return roundTrip(await transport.connect((await serve(transport, '127.0.0.1', echo)).at));
    });
    t.equal(await overTcp, 64);
  });
}

scenario(t, "on the other kind's device, the error names the right ms_type", async (t, setup) => {
  const other = rdmaSetups.find(({ type }) => type !== setup.type);
  const expected = { code: 'ERR_VERBLINE_WRONG_DEVICE_KIND', hint: `ms_type = ${other.type}` };
  const named = { ...setup.settings, ms_async_rdma_device_name: other.device };
  t.match(await failureOf(createTransport(setup.type, named)), expected, 'by name');
  const transport = await transportFor(t, setup);
  t.match(await failureOf(transport.listen({ host: other.host })), expected, 'by the address to listen on');
  const listener = await serve(await transportFor(t, other), other.host, echo);
  t.match(await failureOf(transport.connect(listener.at)), expected, 'by the address to dial');
});
