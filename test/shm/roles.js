// What the other process of a test does.
import { closeSync, openSync } from 'node:fs';
import { createTransport } from 'verbline';
import { patternAt } from '../traffic.js';
import { echo, echoes, host, MiB, serve } from './support.js';

const roles = {
  echo: ({ transport, port }) => serve(transport, echo, { port }),
  dial: ({ transport, port }) => transport.connect({ host, port }).then(echoes, ({ code, hint }) => ({ code, hint })),
  listen: ({ transport, port }) => serve(transport, echo, { port }).catch(({ code }) => code),

  /** Writes, answers, and never returns to its event loop. */
  async writeAndFreeze({ transport, port, bytes }) {
    (await transport.connect({ host, port })).write(Buffer.alloc(bytes, 7));
    process.nextTick(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));
  },

  /** Answers with the count of bytes that were the pattern's. */
  sink({ transport }) {
    let right = 0;
    const callback = (count, chunk) => {
      if (patternAt(right, count).compare(chunk, 0, count) === 0) right += count;
    };
    const onread = () => ({ buffer: Buffer.alloc(MiB), callback });
    return serve(transport, (connection) => connection.on('end', () => connection.end(String(right))), { onread });
  },

  /** Has no descriptor to spare until `self.release()`. */
  async exhausted({ transport, self }) {
    const own = await serve(transport);
    const held = [];
    try {
      for (;;) held.push(openSync('/dev/null'));
    } catch {
      self.release = () => held.forEach(closeSync);
    }
    return own;
  },
};

export async function play(self, role, { uid, settings, ...options }) {
  const transport = await createTransport('async+shm', settings, { onWarning() {} });
  if (uid !== undefined) process.setuid(uid);
  process.on('disconnect', () => process.exit());
  return roles[role]({ transport, self, ...options });
}
