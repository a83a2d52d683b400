import { execSync } from 'node:child_process';
import t from 'tap';
import { Fixture, inLab } from './fixture.js';
import { failsOverBetweenHosts } from './numbered.js';

const options = { ms_path_timeout: 2, ms_failback_delay: 0.5, ms_connection_ready_timeout: 3 };

for (const [type, driver, subnet] of [
  ['async+rdma', 'rxe', 0],
  ['async+iwarp', 'siw', 128],
]) {
  await t.test(`two ${driver} devices: a session goes to the second while the first is cut off`, async (t) => {
    const hosts = [1, 65].map((last) => `203.0.113.${subnet + last}`);
    const [first] = hosts.map((host, index) => {
      const netdev = `${driver}-port${index}`;
      execSync(`ip link add ${netdev} type veth peer ${netdev}p; ip link set ${netdev}p up; ip link set ${netdev} up
        ip address add ${host}/26 dev ${netdev}; rdma link add ${driver}${index + 1} type ${driver} netdev ${netdev}`);
      return netdev;
    });
    // Within one guest siw's traffic takes the local route, whether its link is up or not.
    const route = (verb) => `ip route ${verb} local ${hosts[0]} dev ${first} table local`;
    const [down, up] =
      driver === 'rxe' ? ['down', 'up'].map((state) => `ip link set ${first} ${state}`) : ['del', 'add'].map(route);
    const cut = () => execSync(down) && (() => execSync(up));
    const fixture = await Fixture.open(t, inLab({ type, settings: {}, host: hosts[0] }));
    await failsOverBetweenHosts(t, fixture, { hosts, options, cut });
  });
}
