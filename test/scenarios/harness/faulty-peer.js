// A dialer whose messages are altered on their way to the real device.
import { INLINE } from '../../../packages/verbs/dist/device/device.js';
import { alterDevices } from './devices.js';

/**
 * Watches this process's devices until the test ends. `nextDialer(hooks)` sets hooks for one queue pair alone:
 * `send(message)` may change a message or give another length, and `read(byte)` may change what a probe asks for.
 * `onSend(message)` sees every other queue pair's messages, and `pools` has all the memory that was allocated.
 */
export function watchDevices(t) {
  const tampers = new Map();
  const watch = { pools: new Set(), onSend: () => {}, device: undefined };
  let next;
  alterDevices((device) => {
    watch.device = device;
    const real = Object.getPrototypeOf(device);
    device.createQueuePair = (...args) => {
      const qp = real.createQueuePair.apply(device, args);
      if (next) tampers.set(qp, next);
      next = undefined;
      return qp;
    };
    device.allocate = (...args) => {
      const region = real.allocate.apply(device, args);
      watch.pools.add(region);
      const { release } = region;
      return Object.assign(region, { release: () => watch.pools.delete(region) && release.call(region) });
    };
    device.queueSend = (qp, tag, region, offset, length, flags) => {
      const message = region.bytes.subarray(offset, offset + length);
      if (!tampers.has(qp)) watch.onSend(message);
      const told = tampers.get(qp)?.send?.(message) ?? length;
      real.queueSend.call(device, qp, tag, region, offset, told, told > length ? flags & ~INLINE : flags);
    };
    device.queueTransfer = (qp, tag, flags, region, offset, length, key, address) => {
      const byte = tampers.get(qp)?.read?.({ key, address }) ?? { key, address };
      real.queueTransfer.call(device, qp, tag, flags, region, offset, length, byte.key, byte.address);
    };
  });
  t.teardown(() => alterDevices());
  // The dialer's queue pair is always made first.
  watch.nextDialer = (tamper) => {
    next = tamper;
    return tamper;
  };
  return watch;
}
