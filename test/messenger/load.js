// Runs `verbline load` as an operator would, and checks what it prints.
import { bin, flagsFor, start } from '../cli/processes.js';

const REPORTED_LOAD = '--daemons 24 --processes 3 --clients 6 --iodepth 128 --bs 4k --rw randrw --rwmixread 75';

function startLoad(t, setup, flags) {
  const args = [bin, 'load', '--json', ...flagsFor(setup), '--host', setup.host, ...flags.split(' ')];
  const running = start(process.execPath, args);
  t.teardown(() => running.stop('SIGKILL'));
  return running;
}

async function resultOf(t, running) {
  const { status, stdout, stderr } = await running.ended;
  const lines = stdout.split('\n').filter(Boolean);
  const events = lines.map((line) => JSON.parse(line));
  t.comment(lines.at(-1) ?? '', stderr);
  return { status, events, ...events.find(({ event }) => event === 'result') };
}

const CORRECT = { status: 0, ok: true, lost: 0, doubled: 0, wrong: 0, failed: 0, peersReported: 0 };

export async function holdsSteady(t, setup, flags) {
  const result = await resultOf(t, startLoad(t, setup, flags));
  t.has(result, { ...CORRECT, reconnects: 0, heartbeatsMissed: 0 });
  t.has(result.events[0], { event: 'started', publicType: setup.type, clusterType: setup.type });
  t.ok(result.reads > 0 && result.writes > 0 && result.heartbeatsAnswered > 0);
  t.same([result.served, result.replicated], [result.reads + result.writes, result.writes]);
}

export async function survivesCuts(t, setup, flags) {
  const result = await resultOf(t, startLoad(t, setup, `${flags} --cut-every 100ms`));
  t.has(result, CORRECT);
  t.ok(result.cuts > 0 && result.reconnects > 0);
}

/**
 * Freezes one process of daemons with SIGSTOP, and expects each to be reported on both networks. How long that took is
 * only noted, since observers discount their own stalls. heartbeats.test.js holds the bound, on a clock that it drives.
 */
export async function reportsStoppedDaemons(t, setup, flags, grace) {
  const timing = `--osd-heartbeat-interval ${grace / 4} --osd-heartbeat-grace ${grace} --ms-request-timeout 600`;
  const running = startLoad(t, setup, `${flags} ${timing} --runtime 600`);
  const { processes } = JSON.parse((await running.said(/^\{"event":"started".*(?=\n)/m))[0]);
  const { pid, daemons } = processes.at(-1);
  const stoppedAt = Date.now();
  process.kill(pid, 'SIGSTOP');
  const reports = (event) =>
    daemons.flatMap((peer) =>
      ['front', 'back'].map(async (network) => {
        await running.said(new RegExp(`"event":"${event}","observer":"[^"]+","peer":"${peer}","network":"${network}"`));
        return Date.now();
      }),
    );
  let reportedAt;
  try {
    reportedAt = await Promise.all(reports('down'));
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  t.comment(
    `with a grace of ${grace} s, the last was reported ${Math.max(...reportedAt) - stoppedAt} ms after the stop`,
  );
  await Promise.all(reports('up'));
  running.child.kill('SIGINT');
  t.has(await resultOf(t, running), { ...CORRECT, status: 1, ok: false, peersReported: daemons.length });
}

/** The load under which a Ceph cluster of 24 daemons fell apart on RDMA. */
export async function soak(t, setup) {
  const isFull = process.env.VERBLINE_SCENARIOS === 'full';
  const [steadySeconds, cutSeconds] = isFull ? [120, 120] : [20, 4];
  await t.test(`${setup.name}: no reconnect, missed heartbeat or wrong block`, (t) =>
    holdsSteady(t, setup, `${REPORTED_LOAD} --runtime ${steadySeconds}`),
  );
  await t.test(`${setup.name}: a cut every 100 ms loses nothing`, (t) =>
    survivesCuts(t, setup, `${REPORTED_LOAD} --runtime ${cutSeconds}`),
  );
  // Heartbeats decide this, whatever carries them, so by default one device is enough.
  if (!isFull && setup.type !== 'async+iwarp') return;
  await t.test(`${setup.name}: stopped daemons are reported`, (t) =>
    reportsStoppedDaemons(t, setup, REPORTED_LOAD, 20),
  );
}
