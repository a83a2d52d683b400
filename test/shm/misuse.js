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

let opened = 0;

/** One of each resource, and a right call of each function on them. */
function openEverything() {
  const { handle: set, events } = addon.open(() => false);
  const listener = addon.listen(set, name('listener'));
  const pair = (own) => [addon.connect(set, name('listener'), name(own)), addon.accept(listener)];
  const [[client, server], [waiting, unanswered]] = [pair('one'), pair('other')];
  addon.sendRings(server, 65536, false);
  addon.receiveStatus(client);
  const [shared, unshared] = [addon.mapBuffer(70_000), addon.mapBuffer(9)];
  const file = addon.share(shared, ++opened % 3 === 0);
  for (const _ of [1, 2]) addon.sendRegion(server, file);
  addon.receiveRegion(client, shared.length, opened % 3 === 0);
  addon.write(server, Buffer.alloc(70_000), 0);
  addon.poll(set, 0);
  events.fill(0xff);
  const calls = {
    open: [() => false],
    close: [client],
    setRef: [set, false],
    wake: [set],
    poll: [set, 1],
    arm: [set],
    listen: [set, name('second')],
    accept: [listener],
    connect: [set, name('listener'), name('third')],
    isListening: [name('listener')],
    localSource: ['127.0.0.1'],
    peerName: [server],
    peerUid: [server],
    sendStatus: [unanswered, 1],
    sendRings: [unanswered, 65536, true],
    receiveStatus: [waiting],
    write: [client, Buffer.alloc(100), 0, true],
    read: [client, Buffer.alloc(100)],
    addState: [client, 1],
    trim: [server],
    mapBuffer: [100],
    share: [unshared, true],
    unshare: [file, shared],
    sendRegion: [server, file],
    receiveRegion: [client, shared.length, true],
    copyRegion: [client, Buffer.alloc(65_536), 0, true],
  };
  const close = () => [set, file].map((handle) => addon.close(handle));
  return { set, calls, close, handles: [set, listener, client, server, waiting, unanswered, file, shared, unshared] };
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
  sample.close();
  if (!sample.calls[call]) counts.untried.push(call);
  for (const place of sample.calls[call]?.keys() ?? []) {
    for (let choice = 0; choice < 2 * (wrong.length + sample.handles.length); choice++) {
      const { set, calls, close, handles } = openEverything();
      onError = choice % 2 ? () => addon.close(set) : () => {};
      try {
        const result = addon[call](...calls[call].with(place, [...wrong, ...handles][choice >> 1]));
        if (call === 'open') addon.close(result.handle);
        if (call === 'share') addon.close(result);
        // Whatever is now beneath them must be there to touch.
        for (const bytes of handles.slice(-2)) bytes.fill(1);
        addon.poll(set, 0);
      } catch {
        counts.thrown++;
      }
      counts.calls++;
      if (choice % 8 === 0) await nextTurn();
      close();
    }
  }
}
// The end of the thread must close these.
openEverything();
console.log(JSON.stringify(counts));
