// Ceph's RDMA stack opens one port for the whole process, and asserts where verbline would report an error.
import { totalmem } from 'node:os';
import type { CephValues } from '@verbline/config/internal';
import { formatBytes } from '@verbline/core/util/text';
import { checkPrerequisites, formatGid, gidOfAddress, type PortInfo } from '@verbline/verbs';
import { inspectPort } from '../../shared/device.js';
import { checkCephUnits } from './ceph-units.js';
import { type HostFinding, note, warning } from './finding.js';
import { RAISE_LOCK_LIMIT } from './host-checks.js';
import type { Machine } from './machine.js';
import { isOnPort, netdevOf } from './port-checks.js';

/** What Ceph adds to each receive buffer. */
const CHUNK_HEADER = 40;
/** A daemon that can hold no more connections than this runs out in the smallest of clusters. */
const TOO_FEW_CONNECTIONS = 8;
const VERBS_CLASS = '/sys/class/infiniband_verbs';

const rdma = (option: string): string => `ms_async_rdma_${option}`;

/** One of Ceph's programs that would use RDMA. */
interface Program {
  machine: Machine;
  values: CephValues;
  /** Such as `osd`. */
  daemon: string;
  /** This host's, on the networks that use RDMA. */
  addresses: string[];
  /** Ceph reads these two in different places, and never compares them. */
  usesCm: boolean;
  isIwarpType: boolean;
  /** The finding points at the first of `options` that is set, or else at the line that chose RDMA. */
  add(options: string, message: string, remedy: string, create?: typeof warning): undefined;
}

/** `typeKey` is the setting that chose RDMA. */
export function checkCephRdma(
  given: Pick<Program, 'machine' | 'values' | 'daemon' | 'addresses'>,
  typeKey: string,
): HostFinding[] {
  const { values } = given;
  const findings: HostFinding[] = [];
  const add: Program['add'] = (options, message, remedy, create = warning) =>
    void findings.push(
      create('ceph', `${values.origin(...options.split(' ').map(rdma), typeKey)}: ${message}`, remedy),
    );
  const program = {
    ...given,
    usesCm: values.boolean(rdma('cm'), false),
    isIwarpType: values.text(rdma('type')) === 'iwarp',
    add,
  };
  if (program.usesCm && !program.isIwarpType) {
    const remedy = `Remove it, or add ${rdma('type')} = iwarp, which makes Ceph use rdma-cm on RoCE too.`;
    add('cm', `Ceph aborts at its first dial, since ${rdma('cm')} is set without ${rdma('type')} = iwarp`, remedy);
  }
  const port = choosePort(program);
  if (port) checkPort(program, port);
  const pinned = checkBuffers(program, port ? depthOf(program, port) : Infinity);
  return [...findings, ...checkCephUnits(given.machine, given.daemon, pinned)];
}

function choosePort({ machine: { provider, list, read }, values, usesCm, add }: Program): PortInfo | undefined {
  const aborts = (options: string, cause: string, remedy: string) =>
    add(options, `Ceph aborts at its start, since ${cause}`, remedy);
  const devices = [...new Set(provider.ports().map(({ device }) => device))];
  const named = values.text(rdma('device_name'));
  // The library lists devices in the order of their registration, as their nodes are numbered.
  const nodes = list(VERBS_CLASS).sort((one, other) => one.localeCompare(other, 'en', { numeric: true }));
  const device = named || nodes.map((node) => read(`${VERBS_CLASS}/${node}/ibdev`)).find(Boolean) || devices[0] || '';
  if (!devices.includes(device)) {
    const remedy = devices[0] && `Set ${rdma('device_name')} to one of ${devices.join(', ')}.`;
    const cause = `this host has no RDMA device${named && ` ${named}`}`;
    return aborts('device_name', cause, remedy ?? 'Use async+posix here, or see `verbline devices`.');
  }
  const { piece, fault } = checkPrerequisites({ cm: usesCm, devices: [device] }).at(-1) ?? {};
  if (fault && piece !== 'addon') return aborts('', fault.reason, fault.hint);
  const number = values.number(rdma('port_num'), 1);
  const own = provider.ports().filter((each) => each.device === device);
  const port = own.find((each) => each.port === number);
  if (port?.state === 'ACTIVE') return port;
  const active = own.find(({ state }) => state === 'ACTIVE');
  const remedy = active ? `Set ${rdma('port_num')} = ${active.port}.` : 'Bring the port up, or name another device.';
  const cause = port ? `port ${number} of ${device} is ${port.state}` : `${device} has no port ${number}`;
  return aborts('port_num device_name', cause, remedy);
}

function checkPort(program: Program, port: PortInfo): void {
  const { machine, values, addresses, usesCm, isIwarpType, add } = program;
  const { device, kind } = port;
  if (kind === 'iwarp' && !usesCm && !isIwarpType) {
    const message = `Ceph aborts at its first connection, since it treats the iWARP device ${device} as RoCE`;
    add('device_name', message, `Add ${rdma('type')} = iwarp and ${rdma('cm')} = true, or name another device.`);
  }
  // On an iWARP device the kernel makes up for it.
  if (kind !== 'iwarp' && isIwarpType && !usesCm) {
    const message = `Ceph makes no connection on ${device} with ${rdma('type')} = iwarp alone`;
    add('type', message, `Remove it, or add ${rdma('cm')} = true.`);
  }
  for (const address of addresses.filter((each) => !isOnPort(machine, each, port))) {
    const right = machine.provider.ports().find((each) => isOnPort(machine, address, each))?.device;
    const fault = `Ceph opens ${device} port ${port.port} alone, and ${address} is on ${right ?? netdevOf(machine, address) ?? 'no interface'}`;
    let remedy = right
      ? `Set ${rdma('device_name')} = ${right}.`
      : "Give the network an address on the card's interface.";
    if (addresses[1])
      remedy = 'Put both networks on one port, or set ms_public_type = async+posix and name the cluster device.';
    if (isIwarpType) add('device_name', `${fault}, so Ceph aborts or fails at its first dial`, remedy);
    else if (right) add('device_name', `${fault}, so the data takes another path than its set-up`, remedy, note);
  }
  const index = values.number(rdma('gid_idx'), 0);
  const table = machine.list(`/sys/class/infiniband/${device}/ports/${port.port}/gids`);
  if (!isIwarpType && !usesCm && kind !== 'iwarp') checkGid(program, port, index);
  else if (index !== 0 && !table.includes(`${index}`)) {
    add('gid_idx', `Ceph aborts at its start, since ${device} has no GID ${index}`, 'Remove it: rdma-cm needs none.');
  }
}

function checkGid({ machine, values, addresses, add }: Program, { device, port, kind }: PortInfo, index: number): void {
  const gids = [...machine.provider.gids(device, port)];
  const chosen = gids.find((gid) => gid.index === index);
  const own = gids.filter(({ raw }) => addresses.some((address) => gidOfAddress(address)?.equals(raw)));
  const best = own.find(({ roceVersion }) => roceVersion === 2) ?? own[0];
  const remedy = `Set ${rdma('gid_idx')} ${best ? `= ${best.index} on this host; it can differ on others` : 'to a GID that `verbline devices` lists'}.`;
  if (!chosen) add('gid_idx', `Ceph aborts, since ${device} port ${port} has no GID ${index}`, remedy);
  else if (kind === 'roce' && best && !own.includes(chosen)) {
    const ignored = values.has(rdma('local_gid')) ? `, whatever ${rdma('local_gid')} says` : '';
    const message = `Ceph uses GID ${index}, ${formatGid(chosen.raw)}${ignored}, which is not the network's address, and aborts if a peer's GID is of another family`;
    add('gid_idx local_gid', message, remedy, note);
  }
}

/** The most requests that one of the device's queues holds. */
function depthOf({ machine, values, add }: Program, { device, port }: PortInfo): number {
  if (values.boolean(rdma('support_srq'), true)) {
    const [, count] = /^\s*max_srq:\s+(\d+)$/m.exec(machine.run('ibv_devinfo', '-v', '-d', device) ?? '') ?? [];
    const message = `Ceph aborts at its start, since ${device} has no shared receive queue`;
    if (count === '0') add('support_srq device_name', message, `Set ${rdma('support_srq')} = false.`);
    if (!count)
      add('support_srq', `${device} was not checked for a shared receive queue`, 'Install ibverbs-utils.', note);
  }
  try {
    return inspectPort(machine.provider, { device, port }).limits.maxQueueDepth;
  } catch {
    // The network's own findings say why.
    return Infinity;
  }
}

/** Gives the bytes that each process pins. */
function checkBuffers({ machine, values, add }: Program, depth: number): number {
  const number = (option: string, fallback: number): number => values.number(rdma(option), fallback);
  const [size, queueLength] = [number('buffer_size', 128 * 1024), number('receive_queue_len', 4096)];
  const [sends, posted] = [Math.min(number('send_buffers', 1024), depth - 1), Math.min(queueLength, depth)];
  const cap = number('receive_buffers', 32768) || Infinity;
  for (const option of ['buffer_size', 'send_buffers', 'receive_queue_len']) {
    if (number(option, 1) === 0) add(option, `Ceph crashes or hangs with ${rdma(option)} = 0`, 'Remove the line.');
  }
  if (posted > cap) {
    const message = `Ceph aborts at its start, since its receive queue of ${posted} is longer than its ${cap} receive buffers`;
    add('receive_buffers receive_queue_len', message, `Set ${rdma('receive_queue_len')} = ${Math.ceil(cap / 8)}.`);
  } else if (!values.boolean(rdma('support_srq'), true) && cap / posted <= TOO_FEW_CONNECTIONS) {
    const message = `with no shared receive queue each connection takes ${posted} of Ceph's ${cap} receive buffers, so a daemon refuses connections, or crashes, beyond about ${Math.floor(cap / posted)}`;
    add('support_srq', message, `Lower ${rdma('receive_queue_len')}, or raise ${rdma('receive_buffers')}.`, note);
  }
  // It makes do with half of the receive buffers that it first asks for.
  const pinned = size * sends + Math.ceil(Math.min(cap, 2 * queueLength) / 2) * (size + CHUNK_HEADER);
  const lockLimit = machine.provider.lockLimit();
  if (size * sends >= 2 ** 32) {
    const message = `Ceph cannot send, since it counts its ${formatBytes(size * sends)} of send buffers in 32 bits`;
    add('buffer_size send_buffers', message, `Keep ${rdma('buffer_size')} times ${rdma('send_buffers')} below 4 GiB.`);
  } else if (pinned >= Math.min(lockLimit, totalmem())) {
    const [limit, more] =
      pinned >= lockLimit ? ['the locked-memory limit is', RAISE_LOCK_LIMIT] : ['this host has', 'Add memory.'];
    const message = `Ceph aborts or hangs at its start, since each process pins at least ${formatBytes(pinned)} and ${limit} ${formatBytes(pinned >= lockLimit ? lockLimit : totalmem())}`;
    const remedy = `${more} Or lower ${rdma('send_buffers')} and ${rdma('receive_queue_len')}.`;
    add('send_buffers receive_queue_len buffer_size', message, remedy);
  }
  return pinned;
}
