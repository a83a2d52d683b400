import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import t from 'tap';
import { startCapture } from './capture.js';
import { labHost, rxe, siw } from './devices.js';
import { meet } from './pair.js';

t.test('the guests swap a value at each meeting', async (t) => {
  t.equal(await meet('twice', labHost), 3 - labHost);
  t.same(await meet('twice', { from: rxe.host }), { from: rxe.peer });
});

for (const { netdev, host, peer } of [rxe, siw]) {
  t.test(`${netdev} joins the guests, and its packets are recorded`, async (t) => {
    const socket = createSocket('udp4').bind(0, host);
    t.teardown(() => socket.close());
    await once(socket, 'listening');
    const arrival = once(socket, 'message');
    const packets = startCapture(netdev);
    const port = await meet(netdev, socket.address().port);
    socket.send(`from ${host}`, port, peer);
    t.equal(String((await arrival)[0]), `from ${peer}`);
    const sent = () => packets().filter(({ source, destinationPort }) => source === host && destinationPort === port);
    await meet(netdev);
    t.match(sent(), [{ protocol: 'udp', destination: peer, trafficClass: 0, payload: Buffer.from(`from ${host}`) }]);
  });
}
