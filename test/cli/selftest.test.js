import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import t from 'tap';
import { checks } from '../../packages/cli/dist/commands/selftest/checks.js';
import { redact } from '../../packages/cli/dist/commands/selftest/report.js';
import { runTests, testsOf } from '../../packages/cli/dist/commands/selftest/run.js';
import { PipeSocket } from '../../packages/core/dist/socket/pipe-socket.js';
import { modelBackend } from '../model/index.js';
import { Link } from '../model/link.js';

t.test('the report keeps errors readable, and loses addresses and folders', async (t) => {
  for (const [text, expected] of [
    ['connect ETIMEDOUT 192.0.2.1:7480: no answer', 'connect ETIMEDOUT ADDRESS:7480: no answer'],
    ['from GID fe80::2:1 (mlx5_0 index 0) to [2001:db8::1]:7', 'from GID ADDRESS (mlx5_0 index 0) to [ADDRESS]:7'],
    ['to GID ::ffff:192.0.2.1', 'to GID ADDRESS'],
    ['at file:///home/someone/app/peer-main.js:3', 'at .../peer-main.js:3'],
    ['cannot open /dev/infiniband/uverbs0 at 12:30:01', 'cannot open /dev/infiniband/uverbs0 at 12:30:01'],
  ]) {
    t.equal(redact(text), expected);
  }
});

/** Shows `spoil` each request that a card of the model is about to send. */
function onRequests(t, spoil) {
  const { transmit } = Link.prototype;
  t.capture(Link.prototype, 'transmit', function (request) {
    spoil(request);
    transmit.call(this, request);
  });
}

function changeDriver(backend, change) {
  const { create } = backend;
  backend.create = (...args) => change(create(...args));
}

const zeroing = (isHit) => (_t, backend) => {
  backend.host.tamper = (bytes, what) =>
    what === 'send' && isHit(bytes.length) ? bytes.fill(0, bytes.length - 4) : bytes;
};
const misplacing = (kind) => (t) =>
  onRequests(t, (request) => request.kind === kind && request.length > 4096 && request.length--);

const BROKEN = [
  ['small messages', zeroing((length) => length === 100), /came back changed/],
  ['large writes', zeroing((length) => length > 4096), /came back changed/],
  ['RDMA READ', misplacing('read'), /not what the region was given/],
  [
    'RDMA READ',
    (_t, backend) => changeDriver(backend, (driver) => Object.assign(driver, { allocate() {} })),
    /0 B of 4 MiB/,
  ],
  ['RDMA WRITE', zeroing((length) => length > 4096), /not what the region was given/],
  [
    'an idle connection',
    (t) => onRequests(t, (request) => request.kind === 'read' && Object.assign(request, { length: 1, key: 0 })),
    /ECONNRESET/,
  ],
  [
    "a peer's reset",
    (t) => t.capture(PipeSocket.prototype, 'resetAndDestroy', PipeSocket.prototype.end),
    /a clean end/,
  ],
  [
    'the kernel pins',
    (t) => {
      const { readFileSync } = fs;
      t.capture(fs, 'readFileSync', (path, ...rest) =>
        path === '/proc/self/status' ? 'VmPin: 65536 kB' : readFileSync(path, ...rest),
      );
      syncBuiltinESMExports();
    },
    /64 MiB pinned/,
  ],
];

t.test('each check fails on a model that has its fault', async (t) => {
  const uncovered = Object.keys(checks).filter((name) => !BROKEN.some(([start]) => name.startsWith(start)));
  t.strictSame(uncovered, []);
  for (const [name, spoil, detail] of BROKEN) {
    await t.test(name, async (t) => {
      // A copy, since a built-in backend's own object stands for one whose `create` cannot be changed.
      const backend = { ...modelBackend('connectx-roce') };
      spoil(t, backend);
      const target = { backend, host: '127.0.0.1', settings: { ms_close_timeout: 0.1 } };
      const tests = testsOf(target, { only: new RegExp(`^card: ${name}`), timeout: 60, onWarning() {} });
      t.match((await runTests(tests).next()).value, { status: 'failed', detail });
    });
  }
});
