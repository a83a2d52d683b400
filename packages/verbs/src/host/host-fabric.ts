import { VerblineError } from '@verbline/core';
import type { Device, DeviceEvents } from '../device.js';
import type { Fabric } from '../fabric.js';
import { addon } from './addon.js';
import { readLockLimit } from './lock-limit.js';
import { NativeCmChannel } from './native-cm.js';
import { NativeDevice } from './native-device.js';
import { checkDevice, probeHost } from './probe.js';
import { watchRemoval } from './removal.js';
import { readAddresses, readCounters, readGid, readGids, readPorts, softwareDriver } from './sysfs.js';

function open(name: string, events: DeviceEvents): Device {
  try {
    return new NativeDevice(addon(), name, events, softwareDriver(name));
  } catch (cause) {
    const fault = checkDevice(name);
    if (!fault) throw cause;
    throw new VerblineError('ERR_VERBLINE_UNAVAILABLE', `Cannot open ${name}: ${fault.reason}`, {
      hint: fault.hint,
      cause,
    });
  }
}

const fabric: Fabric = {
  probe: probeHost,
  ports: readPorts,
  gids: readGids,
  gid: readGid,
  counters: readCounters,
  addresses: readAddresses,
  lockLimit: readLockLimit,
  pinnedBytes: () => addon().pinnedBytes(),
  open,
  openCm: (onFailure) => new NativeCmChannel(addon(), onFailure),
  watchRemoval,
  every(milliseconds, tick) {
    const timer = setInterval(tick, milliseconds).unref();
    return () => clearInterval(timer);
  },
};

/** This machine's own RDMA. The addon is loaded by the first call that needs it. */
export function hostFabric(): Fabric {
  return fabric;
}
