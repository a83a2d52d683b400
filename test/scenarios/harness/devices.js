// Ways to stand between verbline and this process's real devices.
import { hostFabric } from '../../../packages/verbs/dist/index.js';

const fabric = hostFabric();
const { open } = fabric;

/** Has `change` alter each device that is opened from now on. With no argument, they are left alone again. */
export function alterDevices(change = () => {}) {
  fabric.open = (name, events) => {
    const device = open(name, events);
    change(device);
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
    device.createQueuePair = (options, ceiling) => {
      if (options.inline > inline || Math.max(options.sendDepth, options.receiveDepth) > limits.maxQueueDepth) {
        throw Object.assign(new Error('ibv_create_qp EINVAL'), { code: 'EINVAL' });
      }
      return create(options, ceiling);
    };
  });
}

/** Devices that are opened from now on get no ticks, so only their own events can wake the process. */
export function stopClocks() {
  fabric.every = () => () => {};
}
