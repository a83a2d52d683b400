// A thread that owns a region, and reads and writes its parent's until it is terminated.
import { parentPort, workerData } from 'node:worker_threads';
import { allocate, createTransport, register } from 'verbline';
import { exposeRegion, openRegion } from 'verbline/rma';

const { type, host, token } = workerData;
const transport = await createTransport(type);
const region = await exposeRegion(transport, { buffer: new SharedArrayBuffer(1 << 18), access: 'read-write', host });
const remote = await openRegion(transport, token);
const [source, target] = [allocate(transport, remote.size).fill(7), new SharedArrayBuffer(remote.size)];
register(transport, target);
await remote.write(source, 0);
parentPort.postMessage(region.token);
for (;;) await Promise.all([remote.write(source, 0), remote.read(target, 0)]);
