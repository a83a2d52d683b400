import { syncBuiltinESMExports } from 'node:module';
import v8 from 'node:v8';
import t from 'tap';
import { paceCollection, stopPacing } from '../dist/host/gc-pacing.js';

const MIB = 1024 * 1024;

const heap = { used_heap_size: 10 * MIB, external_memory: 0 };
v8.getHeapStatistics = () => heap;
syncBuiltinESMExports();

/** Each advance costs one full collection. */
function recordingAddon(t) {
  const addon = {
    advances: 0,
    outstanding: 0,
    adjustExternalMemory(change) {
      if (change > 0) addon.advances++;
      addon.outstanding += change;
      if (addon.outstanding < 0 || addon.outstanding > 1024 * MIB) throw new RangeError('the addon would refuse this');
    },
  };
  t.teardown(() => stopPacing(addon));
  return addon;
}

t.test('chunks that die young cost one full collection for each GiB', async (t) => {
  const addon = recordingAddon(t);
  for (let count = 0; count < 3000; count++) paceCollection(addon, { length: MIB });
  t.equal(addon.advances, 3);
  stopPacing(addon);
  t.equal(addon.outstanding, 0);
});

t.test('buffers that pile up bring the next one forward', async (t) => {
  const addon = recordingAddon(t);
  for (; heap.external_memory < 400 * MIB; heap.external_memory += MIB) paceCollection(addon, { length: MIB });
  t.equal(addon.advances, 3);
});

t.test('a large heap is left to V8, whose own limits then leave room for young collections', async (t) => {
  const addon = recordingAddon(t);
  heap.used_heap_size = 100 * MIB;
  for (let count = 0; count < 3000; count++) paceCollection(addon, { length: MIB });
  t.equal(addon.advances, 0);
});
