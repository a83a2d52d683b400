import { execFileSync } from 'node:child_process';
import t from 'tap';
import { createTransport } from 'verbline';
import { rxe, siw } from '../lab/devices.js';
import { inLab, pair } from './fixture.js';
import { streamAcrossFailover } from './long-stream.js';
import { simulate } from './simulation.js';

const mebibytes = process.env.VERBLINE_SCENARIOS === 'full' ? 1024 : 32;
t.setTimeout(0);

const ip = (command) => execFileSync('ip', command.split(' '));
const setLink = (state) => () => ip(`link set ${rxe.netdev} ${state}`);
// Within one guest siw's traffic takes the local route, whether its link is up or not.
const setRoute = (verb) => () => ip(`route ${verb} local ${siw.host} dev ${siw.netdev} table local`);

for (const [rdma, link, otherLink, cut, restore] of [
  ['async+rdma', rxe, siw, setLink('down'), setLink('up')],
  ['async+iwarp', siw, rxe, setRoute('del'), setRoute('add')],
]) {
  await t.test(`${link.device}: the simulation`, { timeout: 120_000 }, (t) =>
    simulate(t, inLab({ type: rdma, settings: {}, host: link.host }), { seed: 1, steps: 60 }),
  );

  await t.test(
    `${link.device}: ${mebibytes} MiB arrive whole while the path is cut and restored`,
    { timeout: 600_000 },
    async (t) => {
      const settings = { ms_fallback_network: `${otherLink.host}/24` };
      const open = () => createTransport(`${rdma},async+posix`, settings, { onWarning() {} });
      const options = { ms_path_timeout: 2, ms_failback_delay: 1, ms_connection_ready_timeout: 5 };
      const { server, session } = await pair(t, options, options, { host: link.host, open });
      session.on('state', ({ state, cause, type, error }) => t.comment(state, cause, type ?? error?.message ?? ''));
      await streamAcrossFailover(t, server, session, { mebibytes, rdma, cut, restore });
    },
  );
}
