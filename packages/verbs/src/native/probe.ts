// Finds the first missing piece, since each has its own remedy.
import { accessSync, constants, existsSync } from 'node:fs';
import type { ProbeResult } from '@verbline/core/backend/backend';
import { errorCode } from '@verbline/core/util/errors';
import { addonFault } from '@verbline/core/util/package';
import { isOutOfDescriptors, outOfDescriptors } from '../device/errors.js';
import { addon } from './addon.js';
import { driverOf, readDatagramDevices, readPorts, VERBS_CLASS, verbsNodeOf } from './sysfs.js';

type Missing = Extract<ProbeResult, { usable: false }>;

function missing(reason: string, hint: string): Missing {
  return { usable: false, reason, hint };
}

function checkLibrary(name: 'verbs' | 'cm'): Missing | undefined {
  const failure = addon().loadLibrary(name);
  if (failure === undefined) return undefined;
  const [library, packages] =
    name === 'cm' ? ['librdmacm', 'librdmacm1'] : ['libibverbs', 'libibverbs1 ibverbs-providers'];
  return missing(`the library ${library} is missing (${failure})`, `Install it: apt-get install ${packages}`);
}

function checkKernel(): Missing | undefined {
  if (existsSync(VERBS_CLASS)) return undefined;
  return missing(
    'kernel support for RDMA is missing (ib_uverbs is not loaded)',
    "Run `modprobe ib_uverbs rdma_ucm` and load the card's driver, or use async+posix.",
  );
}

function checkDevices(): Missing | undefined {
  if (readPorts().length > 0) return undefined;
  const [other] = readDatagramDevices();
  if (other !== undefined) {
    return missing(
      `${other} (driver ${driverOf(other)}) has no reliable-connected queue pairs, which verbline needs`,
      'AWS EFA and Cisco usNIC cannot work. Use async+posix on this host.',
    );
  }
  return missing(
    'this host has no RDMA device',
    "Load the card's driver, or make a software device: `rdma link add rxe0 type rxe netdev eth0` (type siw for iWARP).",
  );
}

function checkNode(name: string): Missing | undefined {
  const path = `/dev/infiniband/${name}`;
  try {
    accessSync(path, constants.R_OK | constants.W_OK);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') {
      return missing(
        `the kernel has an RDMA device, but ${path} is hidden from this process`,
        'Under systemd set PrivateDevices=no; in a container pass --device=/dev/infiniband.',
      );
    }
    return missing(
      `this user has no permission to open ${path}`,
      `Run \`chmod a+rw ${path}\`, or install rdma-core, whose udev rules do so. Under systemd also check DeviceAllow=.`,
    );
  }
}

function checkCm(): Missing | undefined {
  if (existsSync('/sys/class/misc/rdma_cm')) return checkNode('rdma_cm');
  return missing('kernel support for rdma-cm is missing (rdma_ucm is not loaded)', 'Run `modprobe rdma_ucm`.');
}

/** Why this process cannot open a device that the kernel has. */
export function checkDevice(device: string): Missing | undefined {
  const node = verbsNodeOf(device);
  const closed = node === undefined ? undefined : checkNode(node);
  if (closed) return closed;
  const provided = addon().listDevices();
  if (provided.includes(node ?? device)) return undefined;
  return missing(
    `the device ${device} has no user-space provider`,
    "Install it: apt-get install ibverbs-providers, or the card maker's package.",
  );
}

/** One usable device is enough; a container is often given only one of the host's. */
function checkAccess(devices: readonly string[]): Missing | undefined {
  const faults = devices.map(checkDevice);
  return faults.includes(undefined) ? undefined : faults[0];
}

type Needs = { cm: boolean; devices?: readonly string[] };

export interface Piece {
  piece: string;
  /** Says that it is there. */
  present: string;
  fault: Missing | undefined;
}

/** What RDMA needs, each piece resting on those before, as far as the first that is missing. */
export function checkPrerequisites({ cm, devices }: Needs): Piece[] {
  const chosen = () => (devices?.length ? devices : readPorts().map(({ device }) => device));
  const checks: [piece: string, present: string, check: false | (() => Missing | undefined)][] = [
    ['addon', 'the addon loads', () => addonFault(addon)],
    ['library', 'libibverbs loads', () => checkLibrary('verbs')],
    ['library', 'librdmacm loads', cm && (() => checkLibrary('cm'))],
    ['kernel', 'the kernel has ib_uverbs', checkKernel],
    ['device', 'this host has an RDMA device', checkDevices],
    ['access', "the device's node can be opened, and it has a provider", () => checkAccess(chosen())],
    ['rdma-cm', 'the kernel has rdma_ucm, and its node can be opened', cm && checkCm],
  ];
  const pieces: Piece[] = [];
  for (const [piece, present, check] of checks) {
    if (check && !pieces.at(-1)?.fault) pieces.push({ piece, present, fault: check() });
  }
  return pieces;
}

export function probeHost(needs: Needs): ProbeResult {
  try {
    return checkPrerequisites(needs).at(-1)?.fault ?? { usable: true };
  } catch (error) {
    // That is no missing piece, and a list must not give up on RDMA because of it.
    throw isOutOfDescriptors(error) ? outOfDescriptors(error) : error;
  }
}
