// Real monitors from Debian's ceph-mon, each cluster in a folder of its own and on ports of its own.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadConfig } from 'verbline';
import { connectMonitors } from 'verbline/ceph';
import { scratch, start, until, verbline } from '../cli/processes.js';
import { ownPorts } from '../ports.js';

/** Ceph pins over 1 GiB and spins by default, which is too much for a guest. */
const small = {
  ms_async_op_threads: 1,
  ms_async_rdma_polling_us: 0,
  ms_async_rdma_send_buffers: 64,
  ms_async_rdma_receive_buffers: 256,
  ms_async_rdma_receive_queue_len: 64,
};
export const cephOnRxe = { ...small, ms_async_rdma_device_name: 'rxe0' };
export const cephOnSiw = {
  ...small,
  ms_async_rdma_device_name: 'siw0',
  ms_async_rdma_type: 'iwarp',
  ms_async_rdma_cm: true,
  ms_async_rdma_support_srq: false,
  // Each connection takes a whole queue from the pool, also for a while after it has ended, and Ceph crashes on an empty pool.
  ms_async_rdma_receive_buffers: 8192,
  // A command of 6 MiB takes 97 SENDs.
  ms_async_rdma_receive_queue_len: 128,
};

/** On siw many of Ceph's own dials get no answer, and it would wait seconds before the next. */
const soonAgain = ['--mon-client-hunt-interval=0.5', '--ms-connection-ready-timeout=1'];

export async function run(program, args) {
  const { status, bytes, stderr } = await start(program, args, { input: '' }).ended;
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} ended with ${status}:\n${stderr}`);
  return bytes;
}

/** Writes a ceph.conf that leads to nothing outside `folder`. */
export function writeConf(folder, settings) {
  const all = { keyring: join(folder, 'keyring'), run_dir: folder, crash_dir: folder, ...settings };
  const lines = Object.entries(all).map(([key, value]) => `${key.replaceAll('_', ' ')} = ${value}\n`);
  writeFileSync(join(folder, 'ceph.conf'), `[global]\n${lines.join('')}`);
  return join(folder, 'ceph.conf');
}

export const authBy = (method) =>
  Object.fromEntries(['cluster', 'service', 'client'].map((side) => [`auth_${side}_required`, method]));

function isStopped(pid) {
  try {
    const threads = readdirSync(`/proc/${pid}/task`);
    return threads.every((thread) => /\) T /.test(readFileSync(`/proc/${pid}/task/${thread}/stat`, 'utf8')));
  } catch {
    // A thread has just ended.
    return false;
  }
}

/** Resolves once every monitor is in the quorum. */
export async function startCluster(t, options = {}) {
  const { host = '127.0.0.1', auth = 'cephx', names = ['a'], protocol = 'v2', settings = {} } = options;
  const folder = scratch();
  const [keyring, monmap] = [join(folder, 'keyring'), join(folder, 'monmap')];
  const fsid = randomUUID();
  // Ranks follow the order of the addresses, so the first name leads.
  const ports = await ownPorts(names.length);
  const v1Ports = protocol === 'both' ? await ownPorts(names.length) : [];
  const vectors = ports.map((port, rank) =>
    protocol === 'both' ? `[v2:${host}:${port},v1:${host}:${v1Ports[rank]}]` : `[${protocol}:${host}:${port}]`,
  );
  const conf = writeConf(folder, {
    fsid,
    mon_host: vectors.join(' '),
    ...authBy(auth),
    mon_data: join(folder, '$name'),
    log_file: join(folder, '$name.log'),
    mon_cluster_log_file: join(folder, 'cluster.log'),
    // Health must not follow this machine's disk or clock.
    mon_data_avail_crit: 0,
    mon_data_avail_warn: 0,
    mon_clock_drift_allowed: 60,
    paxos_propose_interval: 0.05,
    verbline_ms_request_timeout: 300,
    ...settings,
  });
  const everything = ['--gen-key', '--cap', 'mon', 'allow *'];
  await run('ceph-authtool', ['--create-keyring', keyring, '-n', 'mon.', ...everything]);
  await run('ceph-authtool', [keyring, '-n', 'client.admin', ...everything]);
  const members = names.flatMap((name, rank) => ['--addv', name, vectors[rank]]);
  await run('monmaptool', ['-c', conf, '--create', '--fsid', fsid, ...members, monmap]);

  const daemons = new Map();
  const launch = (name) => {
    const daemon = start('ceph-mon', ['-c', conf, '-i', name, '-f']);
    daemons.set(name, daemon);
    void daemon.ended.then(({ status, signal, stderr }) => {
      const lastWords = /.{0,2000}Caught signal.{0,2000}/s.exec(stderr)?.[0] ?? stderr.slice(-4000);
      if (!daemon.child.killed) t.comment(`mon.${name} ended with ${signal ?? status}:\n${lastWords}`);
    });
  };
  const kill = (name) => daemons.get(name).stop('SIGKILL');
  t.teardown(() => Promise.all(names.map(kill)));
  const format = (name) =>
    run('ceph-mon', ['-c', conf, '--mkfs', '-i', name, '--monmap', monmap, '--keyring', keyring]);
  await Promise.all(names.map(format));
  for (const name of names) launch(name);
  const logs = () => names.map((name) => readFileSync(join(folder, `mon.${name}.log`), 'utf8')).join('');
  const quorum = new RegExp(`is new leader, mons (\\w,){${names.length - 1}}\\w in quorum`);
  await until(() => quorum.test(logs()), 'the monitors have a quorum');

  return {
    folder,
    conf,
    keyring,
    fsid,
    ports,
    v1Ports,
    monmap,
    launch,
    kill,
    /** The other threads go on answering until one has run and taken the signal. */
    async freeze(name) {
      const { child } = daemons.get(name);
      child.kill('SIGSTOP');
      await until(() => isStopped(child.pid), `mon.${name} stands still`);
    },
    thaw: (name) => daemons.get(name).child.kill('SIGCONT'),
    /** Ceph's own command hangs on iWARP once it has printed, so it is ended at its `lastWords`. */
    async ceph(args, lastWords, input = '') {
      const running = start('ceph', ['-c', conf, ...args, ...soonAgain], { input });
      await running.said(lastWords);
      return (await running.stop('SIGKILL')).bytes;
    },
    verbline: (args, more) => verbline(['ceph', ...args, '-c', conf], more),
    /** A client with this cluster's file, and `overrides` on top. */
    async connect(test, overrides = {}, { name, ...more } = {}) {
      const config = await loadConfig({ file: conf, env: {}, name, settings: overrides, onWarning() {} });
      const client = await connectMonitors(config, { timeout: 120_000, ...more });
      test.teardown(() => client.close());
      return client;
    },
  };
}
