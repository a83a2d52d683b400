// Both ends of our RDMA protocol in one process, over a device that does nothing, so that all the CPU time is ours.
// The model device sets the connection up. Its data path is replaced by one that checks nothing and moves no payload.
import { openBackend } from 'verbline/core';
import { COMPLETION_WORDS, SIGNALLED } from '../../../packages/verbs/dist/device.js';
import { backendOn, Wire } from '../../model/index.js';
import { openStreams, serveStreams } from './streams.mjs';

// The protocol reads a message's header, and the benchmark's sink its last byte.
const headerBytes = 64;
const success = 0;

// As much as the addon goes through between two collections, so that chunks are as cold here as there.
const chunkMemory = Buffer.alloc(32 * 2 ** 20, 1);
let chunkEnd = 0;

function createChunk(length) {
  chunkEnd = chunkEnd + length > chunkMemory.length ? length : chunkEnd + length;
  return chunkMemory.subarray(chunkEnd - length, chunkEnd);
}

/** @param {Map<object, { receives: object[], complete: Function }>} ends The one connection's two queue pairs. */
function withoutDataPath(device, events, ends) {
  const waiting = [];
  let isArmed = false;
  const complete = (qp, tag, bytes) => {
    waiting.push(qp.id, tag, success, bytes);
    if (isArmed) setImmediate(() => events.completion());
    isArmed = false;
  };
  let sends = [];
  const deliver = ({ qp, tag, from, offset, length, flags }) => {
    const end = ends.get(qp);
    end.peer ??= [...ends].find(([candidate]) => candidate !== qp);
    const [otherQp, other] = end.peer;
    const slot = other.receives.shift();
    for (let at = Math.min(length, headerBytes) - 1; at >= 0; at--) slot.to[slot.offset + at] = from[offset + at];
    if (length > 0) slot.to[slot.offset + length - 1] = from[offset + length - 1];
    other.complete(otherQp, slot.tag, length);
    if (flags & SIGNALLED) complete(qp, tag, 0);
  };
  return Object.assign(device, {
    createChunk,
    queueReceive(qp, tag, region, offset) {
      if (!ends.has(qp)) ends.set(qp, { receives: [], complete });
      ends.get(qp).receives.push({ tag, to: region.bytes, offset });
    },
    queueSend: (qp, tag, region, offset, length, flags) =>
      sends.push({ qp, tag, from: region.bytes, offset, length, flags }),
    queueRead: (qp, tag) => complete(qp, tag, 0),
    submit() {
      sends.forEach(deliver);
      sends = [];
    },
    poll() {
      const words = waiting.splice(0, device.completions.length);
      device.completions.set(words);
      return words.length / COMPLETION_WORDS;
    },
    arm() {
      isArmed = true;
    },
  });
}

export const serve = () => undefined;

export async function open(_target, _address, work) {
  const host = new Wire({ seed: 1, clock: 'real' }).addHost({ profile: 'connectx-roce' });
  const ends = new Map();
  const openModel = host.fabric.open.bind(host.fabric);
  host.fabric.open = (name, events) => withoutDataPath(openModel(name, events), events, ends);
  const transport = await openBackend(backendOn(host), { ms_async_rdma_cm: true });
  const listeners = await serveStreams(async (onConnection) =>
    (await transport.listen()).on('connection', onConnection),
  );
  const { run, close } = await openStreams(
    (listener) => transport.connect(listener.addresses()),
    listeners,
    work,
    false,
  );
  return { run, close: () => close().then(() => transport.close()) };
}
