import { setTimeout as sleep } from 'node:timers/promises';

const DEADLINE_MS = 60_000;

/**
 * Polls for a condition that no event announces, such as a count of the kernel's. Throws if it does not come to hold.
 * @template Value
 * @param {() => Value | Promise<Value>} holds
 * @param {string} [what] For the error. By default the condition's source.
 * @returns {Promise<Value>} The first truthy result.
 */
export async function eventually(holds, what = String(holds)) {
  for (const began = performance.now(); ; ) {
    const value = await holds();
    if (value) return value;
    const waited = performance.now() - began;
    if (waited > DEADLINE_MS) throw Object.assign(new Error(`Gave up waiting for: ${what}`), { code: 'WAIT_EXPIRED' });
    await sleep(Math.min(250, 2 + waited / 5));
  }
}
