// The device is removed under a listener, and the server dumps core.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import t from 'tap';
import {
  closed,
  createTransport,
  echo,
  MiB,
  once,
  rdmaSetups,
  roundTrip,
  rxe,
  scenario,
  serve,
  shell,
  startPeer,
  writePattern,
} from './harness/scenario.js';

/** It blocks until every process has let go of the device. */
const remove = ({ device }) => promisify(execFile)('rdma', ['link', 'delete', device]);
const addDevice = ({ device, netdev }) => shell(`rdma link add ${device} type ${device.slice(0, 3)} netdev ${netdev}`);

async function echoOnce({ transport, host }) {
  const listener = await serve(transport, host, echo);
  const connection = await transport.connect(listener.at);
  const bytes = await roundTrip(connection);
  await Promise.all([closed(connection.end()), listener.close()]);
  return bytes;
}

async function startTraffic(self) {
  const { transport, host } = self;
  self.reports = [];
  const listener = await serve(transport, host, (connection) => self.reports.push(closed(connection.resume())));
  self.reports.push(once(listener, 'error').then(([error]) => error));
  const [idle, busy] = [await transport.connect(listener.at), await transport.connect(listener.at)];
  self.reports.push(closed(idle.resume()), closed(busy.resume()));
  writePattern(busy, Number.POSITIVE_INFINITY, MiB / 2).catch(() => {});
  const tcp = await createTransport('async+posix');
  self.tcp = await tcp.connect((await serve(tcp, host, echo)).unref().at);
}

scenario(t, 'listener and connections report the removal, TCP carries on, and the process exits', async (t, setup) => {
  const peer = await startPeer(t, setup);
  await peer.run(startTraffic);
  const removal = remove(setup);
  const reports = await peer.run(async ({ reports }) =>
    (await Promise.all(reports)).map((error) => `${error?.code} ${error?.message}`),
  );
  t.equal(reports.length, 5);
  for (const report of reports) t.match(report, /^ERR_VERBLINE_DEVICE_FAILED .*removed/);
  t.equal(await peer.run(({ tcp }) => roundTrip(tcp, MiB)), MiB);
  await peer.run(({ tcp }) => closed(tcp.end()));
  await removal;
  addDevice(setup);
  t.equal(await peer.run(echoOnce), 64, 'the same transport works once the device is back');
  await peer.run(({ transport }) => transport.close());
  peer.disconnect();
  t.equal(await peer.exited, 0);
});

scenario(
  t,
  "an idle process lets go of the host's last device",
  async (t, setup) => {
    await remove(rxe);
    t.teardown(() => addDevice(rxe));
    const peer = await startPeer(t, setup);
    await peer.run(echoOnce);
    await remove(setup);
    addDevice(setup);
    t.equal(await peer.run(echoOnce), 64);
  },
  rdmaSetups.filter(({ device }) => device !== rxe.device),
);
