// The other process of a test: peer-main.js ROLE OPTIONS
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { createTransport } from 'verbline';
import { echo, echoes, host, MiB, serve } from './support.js';

const { uid, settings, port, bytes } = JSON.parse(process.argv[3]);
const transport = await createTransport('async+shm', settings, { onWarning() {} });
if (uid !== undefined) process.setuid(uid);
process.on('disconnect', () => process.exit());

const roles = {
  echo: () => serve(transport, echo, { port }),
  dial: () => transport.connect({ host, port }).then(echoes, ({ code, hint }) => ({ code, hint })),
  listen: () => serve(transport, echo, { port }).catch(({ code }) => code),

  /** Writes, and never returns to its event loop. */
  async writeAndFreeze() {
    (await transport.connect({ host, port })).write(Buffer.alloc(bytes, 7));
    process.send('frozen', () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));
    await new Promise(() => {});
  },

  /** Checks that each byte is its position modulo 251, and answers with the count of right ones. */
  sink() {
    const expected = Buffer.from(Array.from({ length: MiB + 251 }, (_, at) => at % 251));
    let right = 0;
    const callback = (count, chunk) => {
      if (chunk.compare(expected, right % 251, (right % 251) + count, 0, count) === 0) right += count;
    };
    const onread = () => ({ buffer: Buffer.alloc(MiB), callback });
    return serve(transport, (connection) => connection.on('end', () => connection.end(String(right))), { onread });
  },

  /** Has no descriptor to spare until it is sent a message. */
  async exhausted() {
    const own = await serve(transport);
    const held = [];
    try {
      for (;;) held.push(openSync('/dev/null'));
    } catch {
      void once(process, 'message').then(() => held.forEach(closeSync));
    }
    return own;
  },
};

process.send(await roles[process.argv[2]]());
