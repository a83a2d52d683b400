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
  roundTrip,
  scenario,
  serve,
  shell,
  startPeer,
  writePattern,
} from './harness/scenario.js';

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
  // It blocks until every process has let go of the device.
  const removal = promisify(execFile)('rdma', ['link', 'delete', setup.device]);
  const reports = await peer.run(async ({ reports }) =>
    (await Promise.all(reports)).map((error) => `${error?.code} ${error?.message}`),
  );
  t.equal(reports.length, 5);
  for (const report of reports) t.match(report, /^ERR_VERBLINE_DEVICE_FAILED .*removed/);
  t.equal(await peer.run(({ tcp }) => roundTrip(tcp, MiB)), MiB);
  await peer.run(({ tcp }) => closed(tcp.end()));
  const restore = async () => {
    await removal;
    shell(`rdma link add ${setup.device} type ${setup.device.slice(0, 3)} netdev ${setup.netdev}`);
  };

  // librdmacm keeps each device that it has seen open, so with it the removal ends only with the process.
  const usesCm = setup.type === 'async+iwarp' || setup.settings.ms_async_rdma_cm;
  if (!usesCm) {
    await restore();
    const again = async ({ transport, host }) => {
      const bytes = await roundTrip(await transport.connect((await serve(transport, host, echo)).at));
      return transport.close().then(() => bytes);
    };
    t.equal(await peer.run(again), 64, 'the same transport works once the device is back');
  }
  peer.disconnect();
  t.equal(await peer.exited, 0);
  if (usesCm) await restore();
});
