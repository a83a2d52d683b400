// Reads or writes of a region, with `depth` in flight. As in the C, they all use one buffer.
import { importFromBuild } from '../import-from-build.mjs';

/** @param {import('../measure.mjs').Job} job */
async function open({ type, settings, build }) {
  const { allocate, createTransport } = await importFromBuild(build, 'verbline');
  return {
    allocate,
    transport: await createTransport(type, settings),
    ...(await importFromBuild(build, 'verbline/rma')),
  };
}

export async function serve(job) {
  const { transport, exposeRegion } = await open(job);
  const region = await exposeRegion(transport, { size: job.size, access: 'read-write', host: job.host });
  region.buffer.fill(1);
  return region.token;
}

export async function start(job, token, progress) {
  const { allocate, transport, openRegion } = await open(job);
  const remote = await openRegion(transport, token);
  const buffer = allocate(transport, job.size).fill(1);
  const repeat = async () => {
    for (; ; progress.messages++) await (job.pattern === 'read' ? remote.read(buffer, 0) : remote.write(buffer, 0));
  };
  for (let started = 0; started < job.depth; started++) void repeat();
}
