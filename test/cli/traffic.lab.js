import t from 'tap';
import { rxe, usuallyOn } from '../lab/devices.js';
import { listening, verbline } from './processes.js';
import { testTraffic } from './traffic.js';

for (const setup of usuallyOn(rxe)) testTraffic(t, setup);

t.test("a proxy does not put this host's own servers on the network unasked", async (t) => {
  const { host } = rxe;
  for (const [listen, server] of [
    [`${host}:0`, 'localhost:9'],
    ['0.0.0.0:0', `${host}:9`],
  ]) {
    t.match(
      await verbline(['proxy', '--listen', listen, '--connect', server]),
      { status: 2, stderr: /--allow/ },
      server,
    );
  }
  t.match(await listening(t, ['proxy', '--listen', `${host}:0`, '--connect', '192.0.2.2:9']), { host }, 'a remote one');
});
