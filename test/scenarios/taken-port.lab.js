// rdma-cm picks a local port that a TCP socket has, and on iWARP, which shares TCP's ports, a dial fails at random.
import { writeFileSync } from 'node:fs';
import t from 'tap';
import { echo, oneForEachDevice, roundTrip, scenario, serve, tcpSetup, transportFor } from './harness/scenario.js';

scenario(
  t,
  'dials and listeners find a port when TCP has a quarter of them',
  async (t, setup) => {
    writeFileSync('/proc/sys/net/ipv4/ip_local_port_range', '40000 40255');
    const tcp = await transportFor(t, tcpSetup);
    for (let port = 40_000; port < 40_256; port += 4) await tcp.listen({ host: setup.host, port });
    const transport = await transportFor(t, setup);
    for (let count = 0; count < 40; count++) {
      const { at } = await serve(transport, setup.host, echo);
      t.equal(await roundTrip(await transport.connect(at)), 64);
    }
  },
  oneForEachDevice.filter(({ type }) => type === 'async+iwarp'),
);
