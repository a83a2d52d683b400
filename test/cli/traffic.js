// The commands that move bytes, on any backend.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { bin, flagsFor, listening, scratch, start, verbline } from './processes.js';

export async function tcpServer(t, onSocket) {
  const sockets = [];
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    sockets.push(socket.on('error', () => {}));
    onSocket(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { server, at: `127.0.0.1:${server.address().port}` };
}

export function testTraffic(t, setup) {
  const flags = flagsFor(setup);
  const { type, host } = setup;

  t.test(`${setup.name}: perf starts its own server`, async (t) => {
    const run = await verbline(['perf', '--json', ...flags, '--host', host, '--size', '64,1M', '--duration', '0.1']);
    t.match(run, { status: 0, stderr: /^$/ });
    const { results } = JSON.parse(run.stdout);
    t.match(results, [
      { type, size: 64, depth: 1 },
      { type, size: 1 << 20, depth: 8 },
    ]);
    for (const { p50Us, p99Us, messages, seconds, size, megabytesPerSecond, serverCpuPercent } of results) {
      t.ok(p50Us > 0 && p99Us >= p50Us && p50Us < seconds * 1.01e6, 'latencies fit the run');
      t.ok(Math.abs((messages * size) / seconds / 1e6 - megabytesPerSecond) <= 0.001 + megabytesPerSecond / 100);
      t.type(serverCpuPercent, 'number');
    }
  });

  t.test(`${setup.name}: perf reads and writes a region`, async (t) => {
    const server = await listening(t, ['perf', ...flags, '--listen', `${host}:0`]);
    for (const mode of ['read', 'write']) {
      const workload = ['--mode', mode, '--size', '64,100K', '--connections', '2', '--duration', '0.05'];
      const run = await verbline(['perf', '--json', ...flags, server.at, ...workload]);
      t.match(run, { status: 0, stderr: /^$/ });
      const { results } = JSON.parse(run.stdout);
      t.match(
        results,
        [64, 102_400].map((size) => ({ type, mode, size })),
      );
      t.ok(results.every(({ messages }) => messages > 0));
    }
  });

  t.test(`${setup.name}: perf and ping reach a server, whose metrics count them`, async (t) => {
    const server = await listening(t, ['perf', ...flags, '--listen', `${host}:0`, '--metrics', '127.0.0.1:0']);
    const workload = ['--mode=stream', '--size=100K', '--connections=3', '--depth=2', '--duration=50ms'];
    const perf = await verbline(['perf', ...flags, '--connect', server.at, ...workload]);
    t.match(perf, { status: 0, stdout: /p50 us +p99 us +messages\/s +MB\/s.*CPU\n *100 KiB +2 +3 +\d/ });
    const ping = await verbline(['ping', server.at, ...flags, '--count=3', '--interval=0', '--json']);
    t.match(JSON.parse(ping.stdout), { type, count: 3, timesMs: { length: 3 } });

    const metrics = await (await fetch(server.metrics)).text();
    t.ok(metrics.includes(`verbline_accepted_total{type="${type}"} 5\n`), 'three flows, the CPU meter and the ping');
    t.ok(Number(/^verbline_read_bytes_total\S+ (\d+)/m.exec(metrics)[1]) >= 6 * 102400);
    t.match(metrics, /^process_cpu_seconds_total /m);
    if (setup.device) t.match(metrics, /^verbline_rdma_pinned_limit_bytes [1-9+]/m);
    if (setup.device === 'rxe0') t.match(metrics, /^verbline_port_counter_total\{device="rxe0",.*sent_pkts"\} [1-9]/m);
    t.match(await server.stop(), { status: 0, stdout: /"stopping"/, stderr: /^$/ });
  });

  t.test(`${setup.name}: cat carries both directions to their ends`, async (t) => {
    const [up, down] = [randomBytes(3_000_000), randomBytes(5_000_001)];
    const server = await listening(t, ['cat', ...flags, '--listen', '--host', host], { input: down });
    const client = await verbline(['cat', ...flags, server.at], { input: up });
    const served = await server.ended;
    t.same([client.status, served.status], [0, 0]);
    t.ok(client.bytes.equals(down) && served.bytes.equals(up));
  });

  t.test(`${setup.name}: cat fails at both ends when either gives up`, async (t) => {
    const halfway = async () => {
      const server = await listening(t, ['cat', ...flags, '--listen', '--host', host]);
      const client = start(process.execPath, [bin, 'cat', ...flags, server.at]);
      client.child.stdin.write('the first half');
      await server.said(/the first half/);
      return { server, client };
    };
    const reset = { status: 1, stderr: /ECONNRESET|EPIPE/ };
    for (const [quitter, other, signal] of [
      ['client', 'server', 'SIGHUP'],
      ['server', 'client', 'SIGTERM'],
    ]) {
      const ends = await halfway();
      t.match(await ends[quitter].stop(signal), { status: 1, stderr: `cut by ${signal}` }, quitter);
      t.match(await ends[other].ended, reset, other);
    }
    if (setup.device) return;
    const { server, client } = await halfway();
    server.child.stdout.destroy();
    client.child.stdin.write('the second half');
    t.match(await Promise.all([server.ended, client.ended]), [{ status: 1 }, reset], 'output that nobody takes');
  });

  t.test(`${setup.name}: a pair of proxies`, async (t) => {
    let onSocket;
    const origin = await tcpServer(t, (socket) => onSocket(socket));
    const settings = flags.slice(1);
    const from = ['--listen-type', type, '--host', host, '--allow', host];
    const far = await listening(t, ['proxy', ...settings, ...from, '--connect', origin.at]);
    const near = await listening(t, ['proxy', ...settings, '--connect-type', type, '--connect', far.at, '--grace=0.1']);
    const dial = () => connect({ host: near.host, port: near.port, allowHalfOpen: true });
    t.same([near.type, far.type], ['async+posix', type]);

    await t.test('carries rsync', async (t) => {
      const folder = scratch();
      const files = { small: randomBytes(1), medium: randomBytes(70_000), large: randomBytes(6_000_000) };
      mkdirSync(join(folder, 'from'));
      for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, 'from', name), bytes);
      const user = process.getuid() === 0 ? 'uid = 0\ngid = 0\n' : '';
      const module = `use chroot = no\nlog file = ${folder}/log\n${user}[files]\npath = ${folder}/from\n`;
      writeFileSync(join(folder, 'rsyncd.conf'), module);
      // As under inetd: rsync's daemon serves the socket that it is given.
      onSocket = (socket) => {
        spawn('rsync', ['--daemon', '--address=127.0.0.1', `--config=${folder}/rsyncd.conf`], {
          stdio: [socket, socket],
        });
        socket.destroy();
      };
      const rsync = await start('rsync', ['-r', `rsync://${near.at}/files/`, join(folder, 'to')], { input: '' }).ended;
      t.match(rsync, { status: 0 });
      for (const [name, bytes] of Object.entries(files))
        t.ok(readFileSync(join(folder, 'to', name)).equals(bytes), name);
    });

    await t.test('passes a half-close', async (t) => {
      onSocket = (socket) => {
        const chunks = [];
        socket.on('data', (chunk) => chunks.push(chunk));
        socket.on('end', () => socket.end(`${Buffer.concat(chunks).length} bytes`));
      };
      t.equal(String(await buffer(dial().end(Buffer.alloc(1_000_000)))), '1000000 bytes');
    });

    await t.test('passes a reset', async (t) => {
      onSocket = (socket) => socket.once('data', () => socket.resetAndDestroy());
      const client = dial();
      client.write('hello');
      await t.rejects(buffer(client), { code: 'ECONNRESET' });
    });

    await t.test('cuts what outlasts the grace, and says so', async (t) => {
      onSocket = (socket) => socket.write('hello');
      const client = dial();
      await once(client, 'data');
      const [stopped] = await Promise.all([near.stop(), t.rejects(once(client, 'end'), { code: 'ECONNRESET' })]);
      t.match([stopped, await far.stop()], [{ status: 1, stderr: /Cut, since the proxy is stopping/ }, { status: 0 }]);
    });
  });
}
