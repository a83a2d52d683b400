import t from 'tap';
import { createTransport } from 'verbline';
import { createMessenger } from 'verbline/messenger';
import { scratch } from '../cli/processes.js';
import { authBy, run, writeConf } from './cluster.js';

const PING = 2;
const GET_MONMAP = 5;

await t.test("Ceph's own `ceph ping` gets its answer from our messenger", async (t) => {
  const answer = { health: { status: 'HEALTH_OK' }, mon_status: { name: 'a', state: 'played by verbline' } };
  const transport = await createTransport();
  const monitor = await createMessenger(transport, { name: 'mon.0', policy: 'stateless_server' });
  t.teardown(() => monitor.close().then(() => transport.close()));
  // `ceph ping` asks for the monmap too, but does not wait for it.
  monitor.handle(GET_MONMAP, () => {});
  monitor.handle(PING, (_ping, session) => {
    const text = Buffer.from(JSON.stringify(answer));
    const length = Buffer.alloc(4);
    length.writeUInt32LE(text.length);
    return session.send({ type: PING, front: Buffer.concat([length, text]) });
  });
  const address = (await monitor.bind()).replace('async+posix://', 'v2:');

  const conf = writeConf(scratch(), { mon_host: address, ...authBy('none') });
  t.strictSame(JSON.parse(await run('ceph', ['-c', conf, 'ping', 'mon.a'])), answer);
});
