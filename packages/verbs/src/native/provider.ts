import { descriptorOf, dialTcp, listenTcp } from '@verbline/core/transport/tcp';
import { VerblineError } from '@verbline/core/util/errors';
import { every } from '@verbline/core/util/timers';
import type { Device, DeviceEvents } from '../device/device.js';
import { isOutOfDescriptors } from '../device/errors.js';
import type { Provider } from '../device/provider.js';
import { DEFAULT_QUIRKS } from '../device/quirks.js';
import { addon } from './addon.js';
import { NativeCmChannel } from './cm.js';
import { NativeDevice } from './device.js';
import { readLockLimit } from './lock-limit.js';
import { checkDevice, probeHost } from './probe.js';
import { watchNode } from './removal.js';
import { driverOf, portStats, readAddresses, readGid, readGids, readPkeys, readPorts, verbsNodeOf } from './sysfs.js';

function open(name: string, events: DeviceEvents, quirks = DEFAULT_QUIRKS): Device {
  try {
    return new NativeDevice(addon(), name, events, quirks);
  } catch (cause) {
    const fault = isOutOfDescriptors(cause) ? undefined : checkDevice(name);
    if (!fault) throw cause;
    throw new VerblineError('ERR_VERBLINE_UNAVAILABLE', `Cannot open ${name}: ${fault.reason}`, {
      hint: fault.hint,
      cause,
    });
  }
}

/** This machine's own RDMA. The addon is loaded by the first call that needs it. */
export const nativeProvider = (): Provider => native;

const native: Provider = {
  probe: probeHost,
  ports: readPorts,
  driverOf,
  gids: readGids,
  gid: readGid,
  pkeys: readPkeys,
  portStats,
  addresses: readAddresses,
  lockLimit: readLockLimit,
  pinnedBytes: () => addon().pinnedBytes(),
  allocate: (length, ceiling) => addon().allocateBuffer(length, ceiling),
  map: (length) => addon().mapBuffer(length),
  renewPages: (bytes) => addon().renewPages(bytes),
  open,
  openCm: (onFailure) => new NativeCmChannel(onFailure),
  watchRemoval: (device, onRemoved) => watchNode(verbsNodeOf(device), onRemoved),
  dialTcp,
  listenTcp,
  probeSocket: (socket, isOn) => (socket.destroyed ? Infinity : addon().probeSocket(descriptorOf(socket), isOn) / 1000),
  every,
};
