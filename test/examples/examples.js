import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { node, scratch, stopDaemon, verbline } from '../cli/processes.js';

export const example = (name) => fileURLToPath(new URL(`../../examples/${name}`, import.meta.url));

export function testExamples(t, { name, type, host }) {
  const literal = type.replace('+', '\\+');

  t.test(`${name}: echo`, async (t) => {
    const stdout = new RegExp(`^8 MiB over ${literal}\\nsent +(\\w{64})\\nreceived \\1\\n$`);
    t.match(await node([example('echo.js'), type, host, 8]), { status: 0, stdout, stderr: /^$/ });
  });

  t.test(`${name}: HTTP`, async (t) => {
    t.has(await node([example('http.js'), type, host]), { status: 0, stdout: `Hello, ${host}, over ${type}\n` });
  });

  t.test(`${name}: failover`, async (t) => {
    const { status, stdout } = await node([example('failover.js'), type, host]);
    t.equal(status, 0);
    t.match(stdout, /^\+2 = 3 [\s\S]*^reconnecting[\s\S]*^\+3 = 6 [\s\S]*^\+4 = 10 /m);
  });

  t.test(`${name}: a blob server`, async (t) => {
    const stdout = 'stored\nENOENT\nread 16777216 bytes, intact\nAbortError\n';
    t.has(await node([example('blob-server.js'), type, host]), { status: 0, stdout, stderr: '' });
  });

  t.test(`${name}: a key-value cache`, async (t) => {
    const stdout = `colour = green, size = undefined, over ${type}\nput 7 is in place: colour = ultramarine, size = large\n`;
    t.has(await node([example('key-value.js'), type, host]), { status: 0, stdout, stderr: '' });
  });

  t.test(`${name}: a daemon`, async (t) => {
    const user = process.getuid() === 0 ? ['--user=nobody', '--group=daemon'] : [];
    const run = await node([example('daemon.js'), '--host', host, ...user], { env: { VERBLINE_MS_TYPE: type } });
    t.match(run, { status: 0, stderr: /^$/ });
    const [, pid, uid, address] = /process (\d+), user (\d+), listens on (\S+)/.exec(run.stdout);
    t.teardown(() => stopDaemon(Number(pid), 'SIGKILL'));
    t.equal(Number(uid), process.getuid() || 65534);
    t.match(await verbline(['ping', '--ms-type', type, address, '--count=1']), { status: 0 });
    await stopDaemon(Number(pid));
  });
}

export function testNetworksOnLoopback(t) {
  t.test('two networks', async (t) => {
    const file = join(scratch(), 'ceph.conf');
    writeFileSync(file, '[osd.3]\npublic_addr = 127.0.0.1\ncluster_addr = 127.0.0.2\n');
    const stdout = /^public: hello from osd.3 at 127.0.0.1:.*\ncluster: hello from osd.3 at 127.0.0.2:/;
    t.match(await node([example('networks.js'), file]), { status: 0, stdout });
  });
}
