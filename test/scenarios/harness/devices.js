// Ways to stand between verbline and this process's real devices.
import { COMPLETION_WORDS } from '../../../packages/verbs/dist/device/device.js';
import { nativeProvider } from '../../../packages/verbs/dist/index.js';
import { WrKind } from '../../../packages/verbs/dist/protocol/protocol.js';

const provider = nativeProvider();
const { open } = provider;

/** Has `change` alter each device that is opened from now on. With no argument, they are left alone again. */
export function alterDevices(change = () => {}) {
  provider.open = (name, events, ...rest) => {
    const device = open(name, events, ...rest);
    change(device, events);
    return device;
  };
}

export const profiles = {
  X722: { inline: 48, limits: { maxScatter: 3, maxQueueDepth: 895 } },
  minimal: { inline: 0, limits: { maxScatter: 1, maxQueueDepth: 4, maxReadsIssued: 1, maxReadsServed: 1 } },
};

/** Makes the devices report a profile's limits, and refuse a queue pair beyond them as a card does. */
export function clampDevices({ inline, limits }) {
  alterDevices((device) => {
    Object.assign(device.limits, limits);
    const create = device.createQueuePair.bind(device);
    device.createQueuePair = (options, ...rest) => {
      if (options.inline > inline || Math.max(options.sendDepth, options.receiveDepth) > limits.maxQueueDepth) {
        throw Object.assign(new Error('ibv_create_qp EINVAL'), { code: 'EINVAL' });
      }
      return create(options, ...rest);
    };
  });
}

/** Devices that are opened from now on get no ticks, so only their own events can wake the process. */
export function stopClocks() {
  provider.every = () => () => {};
}

/** On one CPU a completion hardly ever comes between the last poll and arming, so every 50th arming waits for one. */
export function armLate() {
  const nothing = new Int32Array(new SharedArrayBuffer(4));
  alterDevices((device) => {
    const arm = device.arm.bind(device);
    let count = 0;
    device.arm = () => {
      if (++count % 50 === 0) Atomics.wait(nothing, 0, 0, 2);
      arm();
    };
  });
}

/**
 * Lets the peer's credits overtake our send completions, which rxe and siw never do. For a process with one queue pair.
 * Gives `{ most }`: how many entries of the send queue were in use at once, if each is free only once that was polled.
 */
export function completeSendsLate() {
  const usage = { most: 0 };
  alterDevices((device) => {
    const real = Object.getPrototypeOf(device);
    const [inUse, held, due] = [[], [], []];
    for (const call of ['queueSend', 'queueTransfer']) {
      device[call] = (qp, tag, ...rest) => {
        usage.most = Math.max(usage.most, inUse.push(tag));
        real[call].call(device, qp, tag, ...rest);
      };
    }
    let isClosed = false;
    device.close = () => {
      isClosed = true;
      real.close.call(device);
    };
    const release = () => {
      due.push(...held.splice(0));
      if (!isClosed) device.wake();
    };
    device.poll = (spin) => {
      const entries = due.splice(0);
      for (const [, tag] of entries) inUse.splice(0, inUse.indexOf(tag) + 1);
      while (entries.length === 0) {
        const words = real.poll.call(device, spin) * COMPLETION_WORDS;
        if (words === 0) break;
        for (let at = 0; at < words; at += COMPLETION_WORDS) {
          const entry = [...device.completions.subarray(at, at + COMPLETION_WORDS)];
          if (entry[1] === WrKind.receive) entries.push(entry);
          else if (held.push(entry) === 1) setTimeout(release, 1);
        }
      }
      device.completions.set(entries.flat());
      return entries.length;
    };
  });
  return usage;
}
