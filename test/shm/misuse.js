// Calls the addon with every wrong argument that we can think of. Each call may throw, but none may crash.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { loadShmAddon } from '../../native/index.cjs';

const addon = loadShmAddon();
const name = (what) => `verbline-misuse-${process.pid}-${what}`;

function detached() {
  const bytes = new Uint8Array(64);
  structuredClone(bytes.buffer, { transfer: [bytes.buffer] });
  return bytes;
}

/** One of each resource, and a right call of each function on them. */
function openEverything() {
  const { handle: set, events } = addon.open(() => false);
  const listener = addon.listen(set, name('listener'));
  const pair = (own) => [addon.connect(set, name(own), name('listener')), addon.accept(listener)];
  const [[client, server], [waiting, unanswered]] = [pair('one'), pair('other')];
  addon.sendRings(server, 65536);
  addon.receiveRings(client);
  addon.write(server, Buffer.alloc(70_000), 0);
  addon.poll(set, 0, false);
  events.fill(0xff);
  const calls = {
    open: [() => false],
    close: [client],
    setRef: [set, false],
    wake: [set],
    poll: [set, 1, false],
    keepFreedMemory: [],
    listen: [set, name('second')],
    accept: [listener],
    connect: [set, name('third'), name('listener')],
    peerName: [server],
    peerUid: [server],
    sendRefusal: [unanswered, 1],
    sendRings: [unanswered, 65536],
    receiveRings: [waiting],
    write: [client, Buffer.alloc(100), 0, true],
    read: [client, Buffer.alloc(100)],
    addState: [client, 1],
    trim: [server],
  };
  return { set, calls, handles: [set, listener, client, server, waiting, unanswered] };
}

const numbers = [0, -1, 0.5, 1, 65537, 2 ** 31, 2 ** 32, 2 ** 53 - 1, Number.NaN, 1n];
const others = [undefined, null, {}, Symbol.iterator, name('x'.repeat(200)), detached(), new Float64Array(9)];
const wrong = [...numbers, ...others, Buffer.alloc(0), new Uint8Array(new SharedArrayBuffer(200_000))];
const counts = { calls: 0, thrown: 0, untried: [] };
let onError = () => {};
// Making an error runs this setter, in the midst of a call.
Object.defineProperty(Error.prototype, 'code', { set: () => onError() });

for (const call of Object.keys(addon)) {
  const sample = openEverything();
  addon.close(sample.set);
  if (!sample.calls[call]) counts.untried.push(call);
  for (const place of sample.calls[call]?.keys() ?? []) {
    for (let choice = 0; choice < 2 * (wrong.length + sample.handles.length); choice++) {
      const { set, calls, handles } = openEverything();
      onError = choice % 2 ? () => addon.close(set) : () => {};
      try {
        const result = addon[call](...calls[call].with(place, [...wrong, ...handles][choice >> 1]));
        if (call === 'open') addon.close(result.handle);
        addon.poll(set, 0, false);
      } catch {
        counts.thrown++;
      }
      counts.calls++;
      if (choice % 8 === 0) await nextTurn();
      addon.close(set);
    }
  }
}
// The end of the thread must close these.
openEverything();
console.log(JSON.stringify(counts));
