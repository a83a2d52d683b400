import { eventually, NOTE } from './fixture.js';

/** Sends numbered messages, `depth` at a time, until `stop` is called, which gives how many there were. */
export function sendNumbered(session, { depth = 50, size = 1024 } = {}) {
  let sent = 0;
  let isRunning = true;
  const running = (async () => {
    while (isRunning) {
      for (let count = 0; count < depth; count++)
        await session.send({ type: NOTE, front: String(sent++), data: Buffer.alloc(size) });
      await session.flush();
      await new Promise(setImmediate);
    }
  })();
  return {
    async stop() {
      isRunning = false;
      await running;
      return sent;
    },
  };
}

export function receiveNumbered(messenger) {
  const counters = { received: 0, misplaced: 0 };
  messenger.handle(NOTE, ({ front }) => {
    if (Number(front) !== counters.received++) counters.misplaced++;
  });
  return counters;
}

/** `cut` breaks the path to the first of two hosts, and gives the function that repairs it. */
export async function failsOverBetweenHosts(t, fixture, { hosts, options, cut }) {
  const server = await fixture.server('osd.0', { ...options, bind: { host: hosts } });
  const dialled = [];
  const tap = (connection) => dialled.push({ connection, host: connection.remoteAddress });
  const session = (await fixture.client('client.a', { ...options, tap })).connect(server.address);
  const [counters, sender] = [receiveNumbered(server), sendNumbered(session)];
  const flowsTo = (wanted) => {
    const isBusy = ({ connection, host }) =>
      host === wanted && !connection.destroyed && connection.bytesWritten > 200_000;
    return eventually(() => dialled.some(isBusy));
  };
  await flowsTo(hosts[0]);
  const repair = cut();
  await flowsTo(hosts[1]);
  repair();
  await flowsTo(hosts[0]);
  const received = await sender.stop();
  t.same(counters, { received, misplaced: 0 });
  for (const end of [session, server]) {
    const { failovers, failbacks, resets } = end.stats();
    t.ok(failovers > 0 && failbacks > 0 && resets === 0);
  }
}
