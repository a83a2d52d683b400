// The released build and the working tree talk to each other, each as the end that dials and as the end that accepts.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { root } from '../../scripts/lib/processes.mjs';
import { releasedFolder, skipWithoutRelease } from './released-build.mjs';

const REQUESTS = 120;
const inOrder = Array.from({ length: REQUESTS }, (_, index) => index);

/** Gives a function that runs one of peer-main.js's commands. */
async function startPeer(t, folder) {
  const child = fork(new URL('peer-main.js', import.meta.url), [folder]);
  t.teardown(() => child.kill('SIGKILL'));
  const ended = once(child, 'exit').then(([status, signal]) => new Error(`${folder} ended with ${status ?? signal}`));
  const answer = async () => {
    const reply = await Promise.race([once(child, 'message'), ended]);
    if (reply instanceof Error) throw reply;
    return reply[0].result;
  };
  await answer();
  return (...command) => {
    child.send(command);
    return answer();
  };
}

async function converse(t, setup, dialler, acceptor) {
  const { type, host } = setup;
  await Promise.all([dialler('open', setup), acceptor('open', setup)]);

  const addresses = await acceptor('acceptStream', host);
  for (const outcome of await Promise.all([dialler('dialStream', addresses), acceptor('outcome')])) {
    t.strictSame(outcome, { type, intact: true }, 'a byte stream arrives whole, and ends cleanly');
  }
  t.equal(await dialler('dialUntilError', await acceptor('acceptAndReset', host)), 'ECONNRESET', 'a reset is heard');

  const address = await acceptor('acceptSession', host, 80);
  const { reconnects, ...session } = await dialler('dialSession', host, address, REQUESTS, 40);
  t.ok(reconnects >= 2, 'each end cuts the session');
  t.strictSame(await acceptor('outcome'), inOrder, 'every request is handled once, in order');
  t.strictSame(session, { type, lossy: false, notes: inOrder, wrongReplies: 0, dropped: 0, resets: 0 });

  await Promise.all([dialler('close'), acceptor('close')]);
}

/** A file's first argument, if any, is a pattern for the names of the set-ups to run. */
export async function testReleasedPeer(t, setups) {
  const skip = await skipWithoutRelease();
  t.setTimeout(0);
  for (const setup of setups.filter(({ name }) => new RegExp(process.argv[2] ?? '').test(name))) {
    t.test(setup.name, { skip, timeout: 240_000 }, async (t) => {
      const [released, current] = await Promise.all([startPeer(t, releasedFolder), startPeer(t, root)]);
      await t.test('the release dials', { timeout: 120_000 }, (t) => converse(t, setup, released, current));
      await t.test('the release accepts', { timeout: 120_000 }, (t) => converse(t, setup, current, released));
    });
  }
}
