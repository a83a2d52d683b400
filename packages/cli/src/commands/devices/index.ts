import { addressesOn, type DeviceLimits, formatGid, nativeProvider, type PortInfo, typeForKind } from '@verbline/verbs';
import type { Command } from 'commander';
import { action, type Context, examples } from '../../shared/context.js';
import { inspectPort } from '../../shared/device.js';
import { formatTable } from '../../shared/format.js';
import { toWarning } from '../../shared/report.js';

const KIND_NAMES = { infiniband: 'InfiniBand', roce: 'RoCE', iwarp: 'iWARP' };

export function define(command: Command): void {
  command.description("Lists this host's RDMA devices: ports, GIDs, interfaces, limits, and the ms_type for each.");
  examples(command, [
    ['See what there is', 'verbline devices'],
    ["Print each port's addresses", "verbline devices --json | jq -r '.devices[].ports[].addresses[]'"],
  ]);
  action(command, (context) => {
    const ports = nativeProvider().ports();
    const names = [...new Set(ports.map(({ device }) => device))];
    const devices = names.map((name) => describeDevice(context, name, ports));
    if (devices.length > 0) return context.print({ devices }, devices.map(formatDevice).join('\n\n'));
    const probe = nativeProvider().probe({ cm: false });
    const unavailable = probe.usable ? undefined : { reason: probe.reason, hint: probe.hint };
    const why = unavailable ? `: ${unavailable.reason}\n  hint: ${unavailable.hint}` : '';
    context.print({ devices, unavailable }, `No RDMA device${why}\nasync+posix (TCP) needs none.`);
  });
}

/** `limits` is null if the device cannot be opened. */
function describeDevice(context: Context, name: string, all: PortInfo[]) {
  const ports = all.filter(({ device }) => device === name);
  let opened: ReturnType<typeof inspectPort>[] = [];
  try {
    opened = ports.map((port) => inspectPort(nativeProvider(), port));
  } catch (error) {
    context.warn(toWarning(error));
  }
  return { name, limits: opened[0]?.limits ?? null, ports: ports.map((port, at) => describePort(port, opened[at])) };
}

function describePort(info: PortInfo, { mtu, lid }: { mtu?: number; lid?: number } = {}) {
  const { device, port, kind, state } = info;
  const gids = [...nativeProvider().gids(device, port)];
  const own = addressesOn(nativeProvider(), info);
  return {
    port,
    kind,
    state,
    msType: typeForKind(kind),
    netdevs: [...new Set([...gids, ...own].flatMap(({ netdev }) => netdev ?? []))],
    addresses: own.map(({ address }) => address),
    gids: gids.map(({ index, raw, roceVersion, netdev }) => ({ index, gid: formatGid(raw), roceVersion, netdev })),
    mtu,
    lid: kind === 'infiniband' ? lid : undefined,
  };
}

function formatDevice({ name, limits, ports }: ReturnType<typeof describeDevice>): string {
  const lines = ports.flatMap((port) => {
    const link = [KIND_NAMES[port.kind], port.state, port.mtu && `MTU ${port.mtu}`, port.lid && `LID ${port.lid}`];
    const gids = port.gids.map(({ index, gid, roceVersion, netdev }) => [
      `GID ${index}`,
      [gid, roceVersion && `RoCE v${roceVersion}`, netdev].filter(Boolean).join('  '),
    ]);
    const rows = [
      ['ms_type', port.msType],
      ['netdevs', port.netdevs.join(', ') || 'none'],
      ['addresses', port.addresses.join(', ') || 'none'],
      ...gids,
      ['limits', limits ? formatLimits(limits) : 'unknown'],
    ];
    return [`${name} port ${port.port}: ${link.filter(Boolean).join(', ')}`, formatTable(rows).replace(/^/gm, '  ')];
  });
  return lines.join('\n');
}

function formatLimits(limits: DeviceLimits): string {
  return [
    `${limits.maxQueuePairs} QPs of depth ${limits.maxQueueDepth}`,
    `${limits.maxCqEntries} CQ entries`,
    `${limits.maxRegions} regions`,
    `${limits.maxScatter} SGEs`,
    `${limits.maxReadsIssued}/${limits.maxReadsServed} READs out/in`,
  ].join(', ');
}
