// A wrong call from JavaScript, or a buffer that is taken away in mid-write, corrupts memory in native code.
// ASan's shadow memory does not fit in User-Mode Linux, so this runs under QEMU, where each guest takes one device.
import { existsSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { collectInMidTransfer, terminateInMidTransfer } from '../rma/lifetimes.js';
import {
  closed,
  connectedPair,
  echo,
  failureOf,
  labHost,
  MiB,
  nextTurn,
  oneForEachDevice,
  patternAt,
  program,
  readPattern,
  roundTrip,
  scenario,
  serve,
  shell,
  startNode,
  startPeer,
  write,
} from './harness/scenario.js';

const addon = fileURLToPath(
  new URL(`../../native/prebuilds/linux-${process.arch}/verbline-sanitized.node`, import.meta.url),
);
if (!existsSync(addon)) throw new Error('There is no sanitized addon: run `node native/build.mjs --sanitize`');

const setups = [oneForEachDevice[labHost - 1]];
const runtime = (name) => new RegExp(`=> (\\S*/lib${name}\\.so\\S*)`).exec(shell(`ldd ${addon}`))[1];
// The C++ library too, or the sanitizer cannot find the function that throws. Node itself leaks at exit.
const env = {
  ...process.env,
  VERBLINE_ADDON: addon,
  LD_PRELOAD: `${runtime('asan')} ${runtime('stdc\\+\\+')}`,
  ASAN_OPTIONS: 'detect_leaks=0:quarantine_size_mb=64',
};

scenario(
  t,
  'wrong arguments, use after close and wrong requests are errors, under ASan and UBSan',
  async (t, setup) => {
    const child = startNode(t, ['--expose-gc', program('misuse'), JSON.stringify(setup)], { env });
    const output = await text(child.stdout);
    t.equal(await child.exited, 0);
    const { calls, thrown, functions, usableAfterClose, pinned } = JSON.parse(output);
    t.ok(thrown > 2000, `${thrown} of ${calls} calls of ${functions} functions threw`);
    t.same({ usableAfterClose, pinned }, { usableAfterClose: [], pinned: 0 });
  },
  setups,
);

async function transferInMidWrite(self, { length, turns, isFreed }) {
  const { transport, host } = self;
  const listener = await serve(transport, host);
  const [writer, reader] = await connectedPair(transport, listener);
  const bytes = new Uint8Array(patternAt(0, length));
  const [reading, closing] = [readPattern(reader), closed(writer)];
  const writing = failureOf(write(writer, bytes));
  for (let turn = 0; turn < turns; turn++) await nextTurn();
  self.moved = structuredClone(bytes.buffer, { transfer: [bytes.buffer] });
  if (isFreed) self.moved = undefined;
  await nextTurn(globalThis.gc());
  const [outcome, failure] = await Promise.all([reading, writing.finally(() => writer.end()), closing]);
  await listener.close();
  return { ...outcome, failure: failure?.code };
}

scenario(
  t,
  'a buffer that is transferred away in mid-write fails that write alone',
  async (t, setup) => {
    const peer = await startPeer(t, setup, { env, flags: ['--expose-gc'] });
    for (const transfer of [
      { length: 900_000, turns: 0, isFreed: true },
      { length: 10 * MiB, turns: 1, isFreed: false },
      { length: 10 * MiB, turns: 0, isFreed: true },
    ]) {
      const expected = { failure: 'ERR_INVALID_STATE', intact: true, ended: false, code: 'ECONNRESET' };
      t.match(await peer.run(transferInMidWrite, transfer), expected, `${transfer.length} bytes`);
    }
    t.match(readFileSync(`/proc/${peer.pid}/maps`, 'utf8'), addon, 'the sanitized addon was in use');
    const echoed = async ({ transport, host }) =>
      roundTrip(await transport.connect((await serve(transport, host, echo)).at), 3 * MiB);
    t.equal(await peer.run(echoed), 3 * MiB);
    await peer.run(({ transport }) => transport.close());
    peer.disconnect();
    t.equal(await peer.exited, 0);
  },
  setups,
);

scenario(
  t,
  "collection, a transfer and a terminated worker free nothing that a region's device still uses",
  async (t, setup) => {
    const peer = await startPeer(t, setup, { env, flags: ['--expose-gc'] });
    t.same(await peer.run(collectInMidTransfer), { last: 5, code: 'ERR_INVALID_STATE' });
    const entry = import.meta.resolve('../rma/worker-main.js');
    t.same(await peer.run(terminateInMidTransfer, setup.type, entry), { code: 'ECONNRESET', written: 7 });
    await peer.run(({ transport }) => transport.close());
    peer.disconnect();
    t.equal(await peer.exited, 0);
  },
  setups,
);
