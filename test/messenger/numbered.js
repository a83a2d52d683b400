import { NOTE } from './fixture.js';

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
