import { execFileSync } from 'node:child_process';
import t from 'tap';
import { createTransport } from 'verbline';
import { labHost, rxe, siw } from '../lab/devices.js';
import { meet } from '../lab/pair.js';
import { eventually, Fixture, until } from './fixture.js';
import { receiveNumbered, sendNumbered } from './numbered.js';

for (const [rdma, link, otherLink] of [
  ['async+rdma', rxe, siw],
  ['async+iwarp', siw, rxe],
]) {
  t.test(`${rdma}: ${link.netdev} goes down and up under load, with TCP on ${otherLink.netdev}`, async (t) => {
    const settings = { ms_fallback_network: `${otherLink.host}/24` };
    const open = () => createTransport(`${rdma},async+posix`, settings, { onWarning() {} });
    const fixture = await Fixture.open(t, { host: link.host, open });
    const options = { ms_path_timeout: 3, ms_failback_delay: 1, ms_connection_ready_timeout: 5, ms_max_backoff: 0.5 };
    const messenger = await fixture.server(`osd.${labHost}`, options);
    const counters = receiveNumbered(messenger);
    const session = messenger.connect(await meet('address', messenger.address));
    session.on('state', ({ state, cause, type, error }) => t.comment(state, cause, type ?? error?.message ?? ''));
    const sender = sendNumbered(session, { depth: 20, size: 4096 });
    const flowsOver = async (type) => {
      if (session.type !== type) await until(session, 'state', (change) => change.type === type);
      const mark = counters.received;
      await eventually(() => counters.received > mark + 100);
      await meet(type);
    };
    const setLink = (state) => labHost === 1 && execFileSync('ip', ['link', 'set', link.netdev, state]);

    await flowsOver(rdma);
    setLink('down');
    await flowsOver('async+posix');
    setLink('up');
    await flowsOver(rdma);
    const received = await meet('sent', await sender.stop());
    t.same(counters, { received, misplaced: 0 });
    t.has(session.stats(), { type: rdma, resets: 0, dropped: 0 });
    await meet('checked');
  });
}
