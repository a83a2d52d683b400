// verbline selftest, alone and against a server, and the doctor's count of connections.
import t from 'tap';
import { asOrdinaryUser, rxe, siw } from '../lab/devices.js';
import { bin, start } from './processes.js';

const verbline = (...args) => start(process.execPath, [bin, ...args]);
const namesOf = ({ runs }) => runs.map(({ device, setup }) => `${device} ${setup}`);

t.setTimeout(0);

t.test('alone, it tries each set-up of each device', async (t) => {
  const { status, stdout } = await verbline('selftest', '--json', '--only', 'card: [^a]|closing: half').ended;
  const report = JSON.parse(stdout);
  t.strictSame([status, report.ok], [0, true], stdout);
  t.strictSame(namesOf(report), ['rxe0 async+rdma over TCP', 'rxe0 async+rdma by rdma-cm', 'siw0 async+iwarp']);
  for (const { results } of report.runs) {
    t.match(results[0].detail, /^[1-9]\d* of \d+ SENDs were inline/);
    t.match(
      results.slice(2, 4),
      ['READ', 'WRITE'].map((name) => ({ name, detail: '4 MiB of 4 MiB went with no copy' })),
    );
    t.strictSame(
      [...new Set(results.map(({ name, status }) => `${name.split(':')[0]} ${status}`))],
      ['card passed', 'closing passed'],
    );
  }
  t.match(report.host, { node: process.version, libraries: /libibverbs\.so\.1\.\d/ });
  t.match(report.ports[1], { driver: 'siw', maxScatter: 6 });
});

t.test('against a server it checks the keepalive, and without one it fails and gives no address away', async (t) => {
  const server = verbline('selftest', '--listen');
  t.teardown(() => server.stop());
  await server.said(/listening on .*:7482/);
  const passed = await verbline('selftest', siw.host, '--only', 'card: a').ended;
  t.equal(passed.status, 0, passed.stdout);
  t.match(
    passed.stdout,
    /^siw0 port 1, async\+iwarp: 2 passed, 0 failed, 0 skipped\nThe self-test passed, with a second/m,
  );

  const failed = await verbline('selftest', `${rxe.host}:7490`, '--only', 'card: small').ended;
  t.equal(failed.status, 1);
  t.match(failed.stdout, /connect ECONNREFUSED ADDRESS:7490.*ADDRESS:7491.*FAILED/s);
  t.notMatch(failed.stdout, rxe.host);
});

t.test("the doctor counts the connections that an ordinary user's limit allows", async (t) => {
  const [program, ...args] = [...asOrdinaryUser, process.execPath, bin, 'doctor', '--ms-type', 'async+rdma'];
  const { stdout } = await start(program, args, { env: { CEPH_CONF: undefined } }).ended;
  t.match(stdout, /the locked-memory limit allows about 2048 connections on rxe0, where an idle one pins 4 KiB/);
});
