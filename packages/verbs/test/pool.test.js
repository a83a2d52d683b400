import t from 'tap';
import { MemoryAccount } from '../dist/memory/account.js';
import { SlotPool } from '../dist/memory/pool.js';

const KIB = 1024;
const budget = { limit: 8192 * KIB, sendCap: Infinity, receiveCap: Infinity, maxWindow: 2048 * KIB };

function createPool() {
  const device = {
    pinned: 0,
    allocate(length, ceiling) {
      if (device.pinned + length > ceiling) throw new Error('ENOMEM');
      device.pinned += length;
      return { release: () => (device.pinned -= length) };
    },
  };
  return { device, pool: new SlotPool(device, () => device.pinned) };
}

/** Takes every slot of this size that the pool allows, gives them back, and says how many bytes they were. */
function exhaust(pool, size) {
  const taken = [];
  for (const use of ['send', 'receive']) {
    for (let slot = pool.take(use, size, budget); slot; slot = pool.take(use, size, budget)) taken.push([use, slot]);
  }
  for (const [use, slot] of taken) pool.give(use, slot);
  return taken.length * size;
}

t.test('spare blocks of one size make room for those of another', async (t) => {
  const { pool } = createPool();
  const sizes = [256 * KIB, 8 * KIB, 128 * KIB, 64 * KIB];
  t.same(
    sizes.map((size) => exhaust(pool, size)),
    sizes.map(() => 5120 * KIB),
  );
});

t.test('spare blocks of every size are unpinned once they go unused', async (t) => {
  const { pool, device } = createPool();
  const slots = [256 * KIB, 8 * KIB].map((size) => pool.take('send', size, budget));
  for (const slot of slots) pool.give('send', slot);
  t.equal(device.pinned, 320 * KIB);
  for (let ticks = 0; ticks < 20; ticks++) pool.tick();
  t.equal(device.pinned, 0);
});

t.test('only a lone sender under a small limit gets a large slot, so that many have one', async (t) => {
  const { pool } = createPool();
  const sizes = Array.from({ length: 29 }, () => new MemoryAccount({ pool }, budget).takeSend(256 * KIB)?.size);
  t.same(sizes, [256 * KIB, ...new Array(28).fill(64 * KIB)]);
});
