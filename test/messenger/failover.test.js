import t from 'tap';
import { createTransport } from 'verbline';
import { modelBackend } from '../model/index.js';
import { eventually, Fixture, until } from './fixture.js';
import { receiveNumbered, sendNumbered } from './numbered.js';

for (const [profile, rdma] of [
  ['x722', 'async+iwarp'],
  ['connectx-roce', 'async+rdma'],
]) {
  t.test(
    `${rdma}: a session goes to TCP when the link dies, and comes back, with nothing lost or doubled`,
    async (t) => {
      const backend = modelBackend(profile);
      const open = () => createTransport(`${rdma},async+posix`, {}, { backends: [backend], onWarning() {} });
      const fixture = await Fixture.open(t, { host: '127.0.0.1', open });
      const options = { ms_path_timeout: 0.5, ms_failback_delay: 0.2, ms_connection_ready_timeout: 1 };
      const peers = [await fixture.server('osd.0', options), await fixture.server('osd.1', options)];
      t.match(peers[0].address, /^async\+(rdma|iwarp):\/\/127\.0\.0\.1:\d+,async\+posix:\/\/127\.0\.0\.1:\d+$/);
      const counters = peers.map(receiveNumbered);
      const sessions = [peers[1].connect(peers[0].address), peers[0].connect(peers[1].address)];
      const senders = sessions.map((session) => sendNumbered(session));
      const flowsOver = async (type) => {
        if (sessions[0].type !== type) await until(sessions[0], 'state', (change) => change.type === type);
        const marks = counters.map(({ received }) => received);
        await eventually(() => counters.every(({ received }, index) => received > marks[index] + 100));
      };
      await flowsOver(rdma);
      const restore = backend.host.cutLink();
      await flowsOver('async+posix');
      restore();
      await flowsOver(rdma);
      const sent = await Promise.all(senders.map((sender) => sender.stop()));
      t.same(
        counters,
        sent.map((received) => ({ received, misplaced: 0 })),
      );
      for (const session of sessions) {
        const { failovers, failbacks, resets } = session.stats();
        t.ok(failovers > 0 && failbacks > 0 && resets === 0);
      }
    },
  );
}
