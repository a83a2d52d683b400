// Reads or writes of a region, with `depth` in flight. As in the C, they all use one buffer.
import { importFromBuild } from '../import-from-build.mjs';

const PAGE_BYTES = 4096;

/** @param {import('../measure.mjs').Job} job */
async function open({ type, settings, build }) {
  const { allocate, createTransport, register } = await importFromBuild(build, 'verbline');
  const transport = await createTransport(type, settings);
  return { allocate, register, transport, ...(await importFromBuild(build, 'verbline/rma')) };
}

export async function serve(job) {
  const { transport, exposeRegion } = await open(job);
  const region = await exposeRegion(transport, { size: job.size, access: 'read-write', host: job.cards ?? job.host });
  region.buffer.fill(1);
  return region.token;
}

/** Page i of the region goes to place 389 i of registered memory. */
function scatteredPages({ register, transport }, size) {
  const memory = Buffer.from(new SharedArrayBuffer(size)).fill(1);
  register(transport, memory);
  return Array.from({ length: size / PAGE_BYTES }, (_, index) => {
    const start = (index * 389 * PAGE_BYTES) % size;
    return { buffer: memory.subarray(start, start + PAGE_BYTES), position: index * PAGE_BYTES };
  });
}

export async function start(job, token, progress) {
  const opened = await open(job);
  const remote = await opened.openRegion(opened.transport, token);
  const pieces = job.pattern === 'readv' && scatteredPages(opened, job.size);
  const buffer = pieces || opened.allocate(opened.transport, job.size).fill(1);
  const repeat = async () => {
    for (; ; progress.messages++) await (pieces ? remote.readv(pieces) : remote[job.pattern](buffer, 0));
  };
  for (let started = 0; started < job.depth; started++) void repeat();
}
