// Calls the addon in every wrong way that we can think of. Each call may throw, but none may crash.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { loadAddon } from '../../../native/index.cjs';
import { verbsNodeOf } from '../../../packages/verbs/dist/native/sysfs.js';

const addon = loadAddon();
const { device: name, host } = JSON.parse(process.argv[2]);
const ANY = 2 ** 40;
const nothing = () => {};
const counts = { calls: 0, thrown: 0, functions: 0, usableAfterClose: [] };

function attempt(call, args) {
  counts.calls++;
  try {
    return { result: addon[call](...args) };
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    counts.thrown++;
    return { error };
  }
}

function detached() {
  const bytes = new Uint8Array(64);
  structuredClone(bytes.buffer, { transfer: [bytes.buffer] });
  return bytes;
}

/** One of each resource, and a right call of each function on them. Only the guest's own address is ever named. */
function openEverything() {
  const opened = addon.openDevice(verbsNodeOf(name), nothing, nothing);
  const device = opened.handle;
  const cq = addon.createCq(device, 16, 0, ANY);
  const domain = addon.createDomain(device);
  const qp = addon.createQp(cq, 4, 4, 0, 0, ANY).handle;
  const shared = addon.registerBuffer(domain, new Uint8Array(new SharedArrayBuffer(9000), 100, 4096), 6, ANY).handle;
  const pool = addon.allocate(device, 4096, ANY, 0);
  const channel = addon.cmOpen(nothing);
  const id = addon.cmCreateId(channel);
  const parameters = { qpNumber: 1, data: Buffer.alloc(8), reads: 1, retryCount: 1, rnrRetry: 0 };
  const path = { port: 1, lid: 0, serviceLevel: 0, global: { gid: new Uint8Array(16), sourceGidIndex: 0 } };
  const calls = {
    loadLibrary: ['verbs'],
    listDevices: [],
    pinnedBytes: [],
    setRef: [device, false],
    credentialsHold: [device],
    openDevice: ['absent0', nothing, nothing],
    queryPort: [device, 1],
    createDomain: [device],
    createCq: [device, 4, 0, ANY],
    createQp: [cq, 1, 1, 0, 0, ANY, undefined],
    modifyQp: [qp, { state: 'init', pkeyIndex: 0, port: 1, remoteAccess: false, mtu: 1024, path }],
    modifyQpOffThread: [qp, { state: 'init', pkeyIndex: 0, port: 1, remoteAccess: false }, nothing],
    allocate: [domain, 100, ANY, 2],
    post: [device, 1],
    poll: [device, 1, true],
    probeSocket: [0, false],
    wake: [device],
    allocateBuffer: [100, ANY],
    mapBuffer: [100],
    renewPages: [addon.mapBuffer(5000)],
    registerBuffer: [device, addon.allocateBuffer(100, ANY), 0, ANY],
    arm: [device],
    cmOpen: [0],
    cmNextEvent: [channel],
    cmCreateId: [channel],
    cmBinding: [id],
    cmSetTrafficClass: [id, 0],
    cmResolveRoute: [id, 1],
    cmAttributes: [id, 'init'],
    cmConnect: [id, parameters, true],
    cmCancelConnect: [id],
    cmAccept: [id, parameters],
    cmEstablish: [id],
    cmReject: [id, Buffer.alloc(8)],
    cmDisconnect: [id],
    cmReleaseRemoved: [],
    cmListen: [id, host, 0, 1],
    cmResolveAddress: [id, host, 1, undefined, 1],
    close: [qp],
  };
  const handles = [device, domain, cq, qp, pool.handle, shared, channel, id];
  return { opened, qp, pool, calls, handles, close: () => [device, channel].map((handle) => addon.close(handle)) };
}

const wrongValues = [
  ...[undefined, null, true, -1, 0, 0.5, Number.NaN, 2 ** 31, 2 ** 32 - 1, 2 ** 53, 1n, '', 'x'.repeat(5000), Symbol()],
  ...[
    {},
    [],
    new Uint8Array(0),
    new Uint8Array(300),
    new Float64Array(2),
    new DataView(new ArrayBuffer(8)),
    detached(),
  ],
];

/** The argument with one wrong value in its place, or in that of one of its fields. */
function* variantsOf(argument, values) {
  yield* values;
  if (argument?.constructor !== Object) return;
  for (const [key, value] of Object.entries(argument)) {
    for (const variant of variantsOf(value, values)) yield { ...argument, [key]: variant };
  }
}

function wrongArguments() {
  for (const call of Object.keys(addon)) {
    const { calls, handles, close } = openEverything();
    if (!calls[call]) throw new Error(`${call} is missing from this program`);
    counts.functions++;
    attempt(call, []);
    for (const [index, argument] of calls[call].entries()) {
      for (const variant of variantsOf(argument, [...wrongValues, ...handles]))
        attempt(call, calls[call].with(index, variant));
    }
    close();
  }
}

function useAfterClose() {
  const { opened, pool, calls, handles, close } = openEverything();
  close();
  close();
  for (const [call, args] of Object.entries(calls)) {
    const needsHandle = call !== 'close' && handles.includes(args[0]);
    if (needsHandle && attempt(call, args).error?.code !== 'EBADF') counts.usableAfterClose.push(call);
  }
  for (const bytes of [opened.requests, opened.completions, pool.bytes]) bytes.fill(1);
}

function closeDomainFirst() {
  const { opened, calls, close } = openEverything();
  const domain = addon.createDomain(opened.handle);
  const qp = addon.createQp(...calls.createQp.with(6, domain)).handle;
  const region = addon.allocate(domain, 100, ANY, 0).handle;
  addon.close(domain);
  addon.modifyQp(qp, { state: 'init', pkeyIndex: 0, port: 1, remoteAccess: true });
  new Uint32Array(opened.requests.buffer).set([qp, 4, 0, region, 0, 8, 0, 0, 0]);
  if (addon.post(opened.handle, 1)?.[0].code !== 'EFAULT') counts.usableAfterClose.push('a region of a closed domain');
  close();
}

function closeFromGetter() {
  for (const call of ['modifyQp', 'modifyQpOffThread', 'cmConnect', 'cmAccept']) {
    const { calls, close } = openEverything();
    attempt('cmListen', calls.cmListen);
    const [handle, fields] = calls[call];
    attempt(call, [handle, new Proxy(fields, { get: (_, key) => close() && fields[key] }), nothing]);
  }
}

/** Each on a queue pair of its own, since one bad request ends a queue pair's posting. */
function wrongRequests() {
  const { opened, pool, calls, handles, close } = openEverything();
  const words = new Uint32Array(opened.requests.buffer);
  for (const kind of [0, 2, 4, 8, 10, 16, 18, 0xffffffff]) {
    for (const [region, offset, length] of [
      ...handles.map((handle) => [handle, 0, 8]),
      ...[
        [4090, 8],
        [0, 4097],
        [0xffffffff, 2],
        [2, 0xffffffff],
      ].map((range) => [pool.handle, ...range]),
    ]) {
      const qp = addon.createQp(...calls.createQp).handle;
      addon.modifyQp(qp, { state: 'init', pkeyIndex: 0, port: 1, remoteAccess: false });
      words.set([qp, kind, 0, region, offset, length, 0, 0, 0]);
      const { result } = attempt('post', [opened.handle, 1]);
      if (offset + length > 4096 && result?.[0].code !== 'EFAULT') throw new Error(`${offset}+${length} was posted`);
      addon.close(qp);
    }
  }
  words.fill(0xffffffff);
  for (const count of [1024, 1025]) attempt('post', [opened.handle, count]);
  close();
}

async function transferOurBuffers() {
  const { opened, pool, calls, close } = openEverything();
  for (const { buffer } of [opened.requests, opened.completions, pool.bytes]) {
    try {
      structuredClone(buffer, { transfer: [buffer] });
    } catch {
      // Later releases of Node refuse to.
    }
  }
  await nextTurn(globalThis.gc());
  for (const call of ['post', 'poll']) attempt(call, calls[call]);
  close();
}

for (const misuse of [
  wrongArguments,
  useAfterClose,
  closeDomainFirst,
  closeFromGetter,
  wrongRequests,
  transferOurBuffers,
]) {
  await misuse();
  await nextTurn(globalThis.gc());
}
// A collected buffer is freed only once the next collection has finished sweeping.
for (let round = 0; round < 10 && addon.pinnedBytes() > 0; round++) await nextTurn(globalThis.gc());
console.log(JSON.stringify({ ...counts, pinned: addon.pinnedBytes() }));
// These are left for the addon to free at exit.
openEverything();
