// Four hosts in one guest, each wired by a veth to a namespace that routes between them as their switch.
import { execSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bin, scratch, start } from './processes.js';

if (!process.env.LAB_MODE) throw new Error('This builds networks, so it runs only in the lab');

const NUMBERS = [1, 2, 3, 4];
const sh = (script) => execSync(`set -e; ${script}`, { encoding: 'utf8' });
let fabrics = 0;

/**
 * The hosts find each other on one subnet and are tested on another, as on a management network and a cluster network.
 * rxe works only in the first namespace, so its hosts share that one, and each dials from its own address. It names its
 * interface when it routes, and so still sends through the switch.
 */
export function buildFabric(type) {
  const id = ++fabrics;
  const isShared = type === 'async+rdma';
  const hub = `switch${id}`;
  const inHost = (n) => (isShared ? '' : `ip netns exec host${id}-${n} `);
  const [port, peer] = [(n) => `port${id}${n}`, (n) => `peer${n}`];
  const listed = (n) => (isShared ? `127.0.${id}.${n}` : `10.${id}.0.${n}`);
  const script = [`ip netns add ${hub}`, `ip netns exec ${hub} sh -c 'echo 1 > /proc/sys/net/ipv4/ip_forward'`];
  const wire = (n, name, far, subnet) => {
    const ip = `${inHost(n)}ip`;
    script.push(
      `${ip} link add ${name} mtu 9000 gso_max_segs 1 type veth peer ${far} mtu 9000 netns ${hub}`,
      `${ip} address add ${subnet}.${n}/24 dev ${name}; ${ip} link set ${name} up`,
      `${inHost(n)}sh -c 'echo 1 > /proc/sys/net/ipv4/conf/${name}/accept_local'`,
      `ip netns exec ${hub} sh -c 'ip address add ${subnet}.254 peer ${subnet}.${n} dev ${far}; ip link set ${far} up
        cd /proc/sys/net/ipv4; echo 1 > conf/${far}/proxy_arp; echo 0 > neigh/${far}/proxy_delay'`,
      // A switch drops an oversize frame in silence, where a router would tell the sender.
      `ip netns exec ${hub} ip route replace ${subnet}.${n} dev ${far} mtu lock 9000`,
    );
  };
  for (const n of NUMBERS) {
    if (!isShared) {
      script.push(`ip netns add host${id}-${n}; ${inHost(n)}ip link set lo up`);
      wire(n, 'manage', `manage${n}`, `10.${id}.0`);
    }
    wire(n, port(n), peer(n), `10.${id}.1`);
    const driver = { 'async+rdma': 'rxe', 'async+iwarp': 'siw' }[type];
    if (driver) script.push(`${inHost(n)}rdma link add ${driver}${id}${n} type ${driver} netdev ${port(n)}`);
  }
  sh(script.join('\n'));

  const conf = join(scratch(), 'ceph.conf');
  const sections = NUMBERS.map((n) => `[osd.${n}]\npublic addr = 10.${id}.1.${n}\n`);
  writeFileSync(conf, `[global]\nms type = ${type}\nms bind before connect = ${isShared}\n${sections.join('')}`);

  return {
    name: listed,
    /** Runs a command on host `n` or on the switch, with `PORT` for that end of its cable. */
    onHost: (n, command) => sh(`${inHost(n)}${command.replaceAll('PORT', port(n))}`),
    onSwitch: (n, command) => sh(`ip netns exec ${hub} ${command.replaceAll('PORT', peer(n))}`),
    start(n, args) {
      const [program, ...rest] = [...inHost(n).split(' ').filter(Boolean), process.execPath, bin];
      return start(program, [...rest, ...args, '-c', conf, '--name', `osd.${n}`], { input: '' });
    },
    address: (n) => `10.${id}.1.${n}`,
    /** Gives the report, and each host's exit status. `flags` has more options for some hosts. */
    async check({ on = NUMBERS, all = [], flags = {} } = {}) {
      const common = ['fabric', '--hosts', listed('[1-4]'), '--json', '--duration', '0.1', ...all];
      const self = (n) => (isShared ? ['--self', listed(n)] : []);
      const ends = await Promise.all(on.map((n) => this.start(n, [...common, ...self(n), ...(flags[n] ?? [])]).ended));
      if (ends[0].stdout === '') throw new Error(`No report: ${ends.map(({ stderr }) => stderr).join('')}`);
      return { ...JSON.parse(ends[0].stdout), statuses: ends.map(({ status }) => status) };
    },
  };
}
