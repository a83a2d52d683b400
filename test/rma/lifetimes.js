// Takes memory away under a device in every way that a program can. A peer process runs these, under the sanitizers.
import { allocate, exposeRegion, failureOf, nextTurn, openRegion, register } from '../scenarios/harness/support.js';

/** Drops every reference to buffers, regions and remotes with calls in flight, and then collects. */
export async function collectInMidTransfer({ transport, host }) {
  const size = 1 << 18;
  const start = async () => {
    const region = await exposeRegion(transport, { size, access: 'read-write', host });
    const [dropped, closed] = [1, 2].map(() => new Uint8Array(new SharedArrayBuffer(size + 9), 9).fill(5));
    const [, registration] = [dropped, closed].map((view) => register(transport, view));
    const remote = await openRegion(transport, region.token);
    const [moved, kept] = [new Uint8Array(size), Buffer.alloc(size)];
    region.buffer.fill(5);
    const calls = [
      remote.read(kept, 0).then(() => kept.at(-1)),
      remote.read(allocate(transport, size), 0),
      remote.write(allocate(transport, size).fill(5), 0),
      failureOf(remote.read(moved, 0)).then((error) => error?.code),
      remote.read(dropped, 0),
      remote.writev([closed.subarray(0, 8), closed].map((buffer) => ({ buffer, position: 0 }))),
    ];
    // By now the first pieces are posted.
    await new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
    structuredClone(moved.buffer, { transfer: [moved.buffer] });
    registration.close();
    return { calls, close: region.close };
  };
  const { calls, close } = await start();
  globalThis.gc();
  const [last, , , code] = await Promise.all(calls);
  await close();
  await nextTurn(globalThis.gc());
  return { last, code };
}

/** Terminates a worker that owns a region, and reads and writes ours, with traffic going both ways. */
export async function terminateInMidTransfer({ transport, host }, type, entry) {
  const { Worker } = await import('node:worker_threads');
  const ours = await exposeRegion(transport, { size: 1 << 18, access: 'read-write', host });
  const worker = new Worker(new URL(entry), { workerData: { type, host, token: ours.token } });
  const remote = await openRegion(
    transport,
    await new Promise((resolve, reject) => worker.on('message', resolve).on('error', reject)),
  );
  const bytes = allocate(transport, remote.size);
  await remote.write(bytes, 0);
  const traffic = failureOf(
    (async () => {
      for (;;) await Promise.all([remote.write(bytes, 0), remote.read(Buffer.alloc(remote.size), 0)]);
    })(),
  );
  await worker.terminate();
  const { code } = await traffic;
  await nextTurn(globalThis.gc());
  await (await openRegion(transport, ours.token)).read(bytes, 0);
  await ours.close();
  return { code, written: bytes[0] };
}
