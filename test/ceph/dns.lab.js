// Monitors published in DNS, by a name server in the guest.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import t from 'tap';
import { connectMonitors } from 'verbline/ceph';
import { rxe } from '../lab/devices.js';
import { startCluster } from './cluster.js';

if (!process.env.LAB_MODE) throw new Error('This test replaces /etc/resolv.conf, so it runs only in the lab');

const [A, SRV] = [1, 33];
const { host } = rxe;
const cluster = await startCluster(t, { host, auth: 'none', names: ['a'], protocol: 'both' });
const encodeName = (name) =>
  Buffer.concat(`${name}.`.split('.').map((part) => Buffer.of(part.length, ...Buffer.from(part))));
const words = (...values) => Buffer.from(Uint16Array.from(values).buffer).swap16();
const service = (port) => Buffer.concat([words(10, 0, port), encodeName('a.two.test')]);
const zone = [
  ['_ceph-mon._tcp.two.test', SRV, service(cluster.ports[0])],
  ['_old._tcp.elsewhere.test', SRV, service(cluster.v1Ports[0])],
  ['a.two.test', A, Buffer.from(host.split('.'))],
];

let isAnswering = true;
const server = createSocket('udp4', (query, from) => {
  const question = query.subarray(12, query.indexOf(0, 12) + 5);
  const [, type, data] = zone.find(([name]) => question.subarray(0, -4).equals(encodeName(name))) ?? [];
  const answers =
    type === question.readUInt16BE(question.length - 4) ? [words(0xc00c, type, 1, 0, 0, data.length), data] : [];
  const header = words(query.readUInt16BE(), data ? 0x8480 : 0x8483, 1, answers.length / 2, 0, 0);
  if (isAnswering) server.send([header, question, ...answers], from.port, from.address);
});
await once(server.bind(53, host), 'listening');
t.teardown(() => server.close());
writeFileSync('/etc/resolv.conf', `nameserver ${host}\nsearch one.test two.test\n`);

for (const [what, settings] of [
  ['in the second search domain', {}],
  ['under another service and domain, with the v1 port', { mon_dns_srv_name: 'old_elsewhere.test' }],
]) {
  await t.test(what, async (t) => {
    const client = await connectMonitors(settings, { timeout: 120_000 });
    t.teardown(() => client.close());
    t.match([client.monmap.fsid, client.session.address], [cluster.fsid, `${host}:${cluster.ports[0]}`]);
  });
}

await t.test('with no record, the error lists what was asked', async (t) => {
  const message = /mon_host is not set.*_none\._tcp \(ENOTFOUND\), _none\._tcp\.one\.test .*two\.test/;
  await t.rejects(connectMonitors({ mon_dns_srv_name: 'none' }), { code: 'ERR_VERBLINE_CONFIG', message });
});

await t.test('a silent name server is held to the timeout', async (t) => {
  isAnswering = false;
  await t.rejects(connectMonitors({}, { timeout: 200 }), { code: 'ETIMEDOUT', message: /DNS gave no answer/ });
});
