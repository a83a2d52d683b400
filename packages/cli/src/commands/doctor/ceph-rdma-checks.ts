// Ceph's RDMA stack opens one port for the whole process, and asserts where verbline would report an error.
import { totalmem } from 'node:os';
import type { CephValues } from '@verbline/config/internal';
import { formatBytes, withoutZone } from '@verbline/core/internal';
import { checkPrerequisites, type DeviceLimits, formatGid, gidOfAddress, type PortInfo } from '@verbline/verbs';
import { inspectDevice } from '../../shared/device.js';
import { checkCephUnits } from './ceph-units.js';
import { type Finding, note, warning } from './finding.js';
import { RAISE_LOCK_LIMIT } from './host-checks.js';
import type { Machine } from './machine.js';
import { isOnPort, netdevOf } from './port-checks.js';

/** What Ceph adds to each receive buffer. */
const CHUNK_HEADER = 40;
/** A daemon that can hold no more connections than this runs out in the smallest of clusters. */
const TOO_FEW_CONNECTIONS = 8;

const rdma = (option: string): string => `ms_async_rdma_${option}`;

interface Use {
  /** The setting that chose RDMA. */
  typeKey: string;
  /** Such as `osd`. */
  daemon: string;
  /** This host's, on the networks that use RDMA. */
  addresses: string[];
}

export function checkCephRdma(machine: Machine, values: CephValues, { typeKey, daemon, addresses }: Use): Finding[] {
  const check = new CephRdmaCheck(machine, values, typeKey);
  check.run(daemon, addresses);
  return check.findings;
}

class CephRdmaCheck {
  readonly findings: Finding[] = [];
  readonly #machine: Machine;
  readonly #values: CephValues;
  readonly #typeKey: string;
  /** Ceph reads these two in different places, and never compares them. */
  readonly #usesCm: boolean;
  readonly #isIwarpType: boolean;

  constructor(machine: Machine, values: CephValues, typeKey: string) {
    this.#machine = machine;
    this.#values = values;
    this.#typeKey = typeKey;
    this.#usesCm = values.boolean(rdma('cm'), false);
    this.#isIwarpType = values.text(rdma('type')) === 'iwarp';
  }

  run(daemon: string, addresses: string[]): void {
    if (this.#usesCm && !this.#isIwarpType) {
      const remedy = `Remove it, or add ${rdma('type')} = iwarp, which makes Ceph use rdma-cm on RoCE too.`;
      this.#add(
        ['cm'],
        `Ceph aborts at its first dial, since ${rdma('cm')} is set without ${rdma('type')} = iwarp`,
        remedy,
      );
    }
    const port = this.#choosePort();
    if (port) this.#checkPort(port, addresses);
    this.#checkBuffers(daemon, port && this.#limitsOf(port));
  }

  /** The finding points at the first of `options` that is set, or else at the line that chose RDMA. */
  #add(options: string[], message: string, remedy: string, create: typeof warning = warning): void {
    this.findings.push(
      create('ceph', `${this.#values.origin(...options.map(rdma), this.#typeKey)}: ${message}`, remedy),
    );
  }

  #choosePort(): PortInfo | undefined {
    const { provider, list, read } = this.#machine;
    const ports = provider.ports();
    const devices = [...new Set(ports.map(({ device }) => device))];
    const named = this.#values.text(rdma('device_name'));
    // The library lists devices in the order of their registration, as their nodes are numbered.
    const nodes = list('/sys/class/infiniband_verbs').sort((one, other) =>
      one.localeCompare(other, 'en', { numeric: true }),
    );
    const first = nodes.map((node) => read(`/sys/class/infiniband_verbs/${node}/ibdev`)).find(Boolean) ?? devices[0];
    const device = named || first;
    if (device === undefined || !devices.includes(device)) {
      const remedy =
        devices.length > 0
          ? `Set ${rdma('device_name')} to one of ${devices.join(', ')}.`
          : 'Use async+posix here, or see `verbline devices`.';
      this.#add(
        ['device_name'],
        `Ceph aborts at its start, since this host has no RDMA device${named && ` ${named}`}`,
        remedy,
      );
      return undefined;
    }
    const { piece, fault } = checkPrerequisites({ cm: this.#usesCm, devices: [device] }).at(-1) ?? {};
    if (fault && piece !== 'addon') {
      this.#add([], `Ceph aborts at its start: ${fault.reason}`, fault.hint);
      return undefined;
    }
    const number = this.#values.number(rdma('port_num'), 1);
    const own = ports.filter((each) => each.device === device);
    const port = own.find((each) => each.port === number);
    if (port?.state === 'ACTIVE') return port;
    const active = own.find(({ state }) => state === 'ACTIVE');
    const remedy = active
      ? `Set ${rdma('port_num')} = ${active.port}.`
      : `Bring the port up, or name another device in ${rdma('device_name')}.`;
    const cause = port ? `port ${number} of ${device} is ${port.state}` : `${device} has no port ${number}`;
    this.#add(['port_num', 'device_name'], `Ceph aborts at its start, since ${cause}`, remedy);
    return undefined;
  }

  #checkPort(port: PortInfo, addresses: string[]): void {
    const machine = this.#machine;
    const { device, kind } = port;
    if (kind === 'iwarp' && !this.#usesCm && !this.#isIwarpType) {
      const remedy = `Add ${rdma('type')} = iwarp and ${rdma('cm')} = true, or name another device.`;
      this.#add(
        ['device_name'],
        `Ceph aborts at its first connection, since it treats the iWARP device ${device} as RoCE`,
        remedy,
      );
    }
    // On an iWARP device the kernel makes up for it.
    if (kind !== 'iwarp' && this.#isIwarpType && !this.#usesCm) {
      const message = `Ceph makes no connection on ${device} with ${rdma('type')} = iwarp alone`;
      this.#add(['type'], message, `Remove it, or add ${rdma('cm')} = true.`);
    }
    for (const address of addresses) {
      const netdev = netdevOf(machine, address);
      if (isOnPort(machine, address, port)) continue;
      const right = machine.provider.ports().find((each) => isOnPort(machine, address, each));
      const fault = `Ceph opens ${device} port ${port.port} alone, and ${address} is on ${right?.device ?? netdev ?? 'no interface'}`;
      let remedy = right
        ? `Set ${rdma('device_name')} = ${right.device}.`
        : "Give the network an address on the card's interface.";
      if (addresses.length > 1)
        remedy = 'Put both networks on one port, or set ms_public_type = async+posix and name the cluster device.';
      if (this.#isIwarpType) this.#add(['device_name'], `${fault}, so Ceph aborts or fails at its first dial`, remedy);
      else if (right)
        this.#add(['device_name'], `${fault}, so the data takes another path than its set-up`, remedy, note);
    }
    const index = this.#values.number(rdma('gid_idx'), 0);
    if (!this.#isIwarpType && !this.#usesCm && kind !== 'iwarp') this.#checkGid(port, index, addresses);
    else if (
      index !== 0 &&
      !machine.list(`/sys/class/infiniband/${device}/ports/${port.port}/gids`).includes(`${index}`)
    ) {
      this.#add(
        ['gid_idx'],
        `Ceph aborts at its start, since ${device} has no GID ${index}`,
        'Remove it: rdma-cm needs none.',
      );
    }
  }

  #checkGid({ device, port, kind }: PortInfo, index: number, addresses: string[]): void {
    const gids = [...this.#machine.provider.gids(device, port)];
    const chosen = gids.find((gid) => gid.index === index);
    const own = gids.filter(({ raw }) => addresses.some((address) => gidOfAddress(withoutZone(address))?.equals(raw)));
    const best = own.find(({ roceVersion }) => roceVersion === 2) ?? own[0];
    const remedy = best
      ? `Set ${rdma('gid_idx')} = ${best.index} on this host; it can differ on others.`
      : `Set ${rdma('gid_idx')} to a GID that \`verbline devices\` lists.`;
    if (!chosen) this.#add(['gid_idx'], `Ceph aborts, since ${device} port ${port} has no GID ${index}`, remedy);
    else if (kind === 'roce' && best && !own.includes(chosen)) {
      const ignored = this.#values.has(rdma('local_gid')) ? `, whatever ${rdma('local_gid')} says` : '';
      const message = `Ceph uses GID ${index}, ${formatGid(chosen.raw)}${ignored}, which is not the network's address, and aborts if a peer's GID is of another family`;
      this.#add(['gid_idx', 'local_gid'], message, remedy, note);
    }
  }

  #limitsOf({ device }: PortInfo): DeviceLimits | undefined {
    const { provider, run } = this.#machine;
    if (
      this.#values.boolean(rdma('support_srq'), true) &&
      /^\s*max_srq:\s+0$/m.test(run('ibv_devinfo', '-v', '-d', device) ?? '')
    ) {
      const message = `Ceph aborts at its start, since ${device} has no shared receive queue`;
      this.#add(['support_srq', 'device_name'], message, `Set ${rdma('support_srq')} = false.`);
    }
    try {
      return inspectDevice(provider, device, ({ limits }) => limits);
    } catch {
      // The network's own findings say why.
      return undefined;
    }
  }

  #checkBuffers(daemon: string, limits: DeviceLimits | undefined): void {
    const number = (option: string, fallback: number): number => this.#values.number(rdma(option), fallback);
    const depth = limits?.maxQueueDepth ?? Infinity;
    const size = number('buffer_size', 128 * 1024);
    const sends = Math.min(number('send_buffers', 1024), depth - 1);
    const queueLength = number('receive_queue_len', 4096);
    const posted = Math.min(queueLength, depth);
    const cap = number('receive_buffers', 32768) || Infinity;
    for (const [option, value] of Object.entries({
      buffer_size: size,
      send_buffers: sends,
      receive_queue_len: posted,
    })) {
      if (value === 0) this.#add([option], `Ceph crashes or hangs with ${rdma(option)} = 0`, 'Remove the line.');
    }
    if (posted > cap) {
      const message = `Ceph aborts at its start, since its receive queue of ${posted} is longer than its ${cap} receive buffers`;
      this.#add(
        ['receive_buffers', 'receive_queue_len'],
        message,
        `Set ${rdma('receive_queue_len')} = ${Math.ceil(cap / 8)}.`,
      );
    } else if (!this.#values.boolean(rdma('support_srq'), true) && cap / posted <= TOO_FEW_CONNECTIONS) {
      const message = `with no shared receive queue each connection takes ${posted} of Ceph's ${cap} receive buffers, so a daemon refuses connections beyond about ${Math.floor(cap / posted)}`;
      this.#add(
        ['support_srq'],
        message,
        `Lower ${rdma('receive_queue_len')}, or raise ${rdma('receive_buffers')}.`,
        note,
      );
    }
    if (size * sends >= 2 ** 32) {
      const message = `Ceph cannot send, since it counts its ${formatBytes(size * sends)} of send buffers in 32 bits`;
      this.#add(
        ['buffer_size', 'send_buffers'],
        message,
        `Keep ${rdma('buffer_size')} times ${rdma('send_buffers')} below 4 GiB.`,
      );
      return;
    }
    // It makes do with half of the receive buffers that it first asks for.
    const pinned = size * sends + Math.ceil(Math.min(cap, 2 * queueLength) / 2) * (size + CHUNK_HEADER);
    const smaller = `lower ${rdma('send_buffers')} and ${rdma('receive_queue_len')}`;
    const need = `Ceph aborts or hangs at its start, since each process pins at least ${formatBytes(pinned)}`;
    const options = ['send_buffers', 'receive_queue_len', 'buffer_size'];
    this.findings.push(...checkCephUnits(this.#machine, daemon, pinned));
    const lockLimit = this.#machine.provider.lockLimit();
    if (pinned >= lockLimit) {
      this.#add(
        options,
        `${need} and the locked-memory limit is ${formatBytes(lockLimit)}`,
        `${RAISE_LOCK_LIMIT} Or ${smaller}.`,
      );
    } else if (pinned >= totalmem()) {
      this.#add(options, `${need} and this host has ${formatBytes(totalmem())}`, `Add memory, or ${smaller}.`);
    }
  }
}
