import { setTimeout as delay } from 'node:timers/promises';
import type { ConnectionStats } from '@verbline/core/api/stats';
import type { Warning } from '@verbline/core/backend/backend';
import type { KnownBackend } from '@verbline/core/backend/parse-settings';
import { isWildcard, LOOPBACK } from '@verbline/core/util/address';
import { formatBytes } from '@verbline/core/util/text';
import { mustHaveAddress, type NetworkView, openMember } from '@verbline/stack/internal';
import { checkPrerequisites, type PortInfo } from '@verbline/verbs';
import { inspectPort } from '../../shared/device.js';
import { echoEach } from '../../shared/echo/client.js';
import { listenForEchoes } from '../../shared/echo/server.js';
import { toWarning } from '../../shared/report.js';
import { checkCapacity } from './capacity.js';
import { error, fromFailure, type HostFinding, hasError, note, ok, warning } from './finding.js';
import * as host from './host-checks.js';
import { thisMachine as machine } from './machine.js';
import * as port from './port-checks.js';

/** Milliseconds between the two readings of the error counters. */
const COUNTER_INTERVAL = 500;
/** Enough for a backend to take its path for large writes too. */
const TEST_BYTES = 2 * 1024 * 1024;
const SILENT_HINT = "Look for the driver's complaints with `dmesg`, and check the MTU and any firewall.";

/** One backend of one network. `address` is absent where the configuration gives none. */
export interface Subject {
  backend: KnownBackend;
  view: NetworkView;
  address: string | undefined;
}

export async function checkMember(subject: Subject): Promise<HostFinding[]> {
  const address = subject.address !== undefined && isWildcard(subject.address) ? undefined : subject.address;
  if (['async+rdma', 'async+iwarp'].includes(subject.backend.name)) return checkRdma({ ...subject, address });
  return (await tryConnection(subject, address ?? LOOPBACK)).findings;
}

async function checkRdma(subject: Subject): Promise<HostFinding[]> {
  const { backend, view } = subject;
  const isIwarp = backend.name === 'async+iwarp';
  const named = view.get('ms_async_rdma_device_name');
  const ofKind = machine.provider.ports().filter(({ kind }) => (kind === 'iwarp') === isIwarp);
  const ports = ofKind.filter(({ device }) => !named || device === named);
  const needs = { cm: isIwarp || view.get('ms_async_rdma_cm'), devices: ports.map(({ device }) => device) };
  const pieces = checkPrerequisites(needs).map(({ piece, present, fault }) =>
    fault ? error(piece, fault.reason, fault.hint) : ok(piece, present),
  );
  const findings = [...pieces, host.checkLockLimit(machine), host.checkTrafficClass(view.get('ms_async_rdma_dscp'))];
  if (hasError(pieces)) return findings;

  const address = subject.address ?? port.addressOnPorts(machine, ports);
  if (subject.address === undefined && address !== undefined) findings.push(unconfiguredAddress(view, address));
  const { findings: attempt, stats } = await tryConnection(subject, address ?? LOOPBACK);
  const netdev = address === undefined ? undefined : port.netdevOf(machine, address);
  const used = ofKind.find((info) =>
    stats?.rdma
      ? info.device === stats.rdma.device && info.port === stats.rdma.port
      : ports.includes(info) && port.isOnPort(machine, address, info),
  );
  // A port that is down is no fault while another one carries the connection.
  findings.push(...(used ? [used] : ports).map((info) => port.checkState(machine, info)));
  if (address !== undefined && ports.length > 0 && (used ? [used] : ports).every(({ kind }) => kind === 'roce')) {
    const gid = port.checkGid(machine, ports, address);
    // A GID that is named by a setting need not match the address; the connection has the last word.
    findings.push(stats && gid.status === 'error' ? { ...gid, status: 'note' } : gid);
  }
  if (address !== undefined && used && port.isOnPort(machine, address, used))
    findings.push(...port.checkArp(machine, address));
  if (used) findings.push(...(await checkPort(view, used, netdev, stats)));
  return [...findings, ...attempt];
}

function unconfiguredAddress(view: NetworkView, address: string): HostFinding {
  const message = `no address is configured, so ${address} is tried; listen() with no host takes loopback, which has no RDMA`;
  const remedy = `Set ${view.name}_network to that address's subnet.`;
  return (mustHaveAddress(view) ? warning : note)('address', message, remedy);
}

async function checkPort(view: NetworkView, info: PortInfo, netdev?: string, stats?: ConnectionStats) {
  const findings: HostFinding[] = [];
  try {
    const attributes = inspectPort(machine.provider, info);
    findings.push(port.checkMtu(machine, info, attributes.mtu, netdev));
    if (stats?.rdma) findings.push(checkCapacity(machine, view, attributes, stats.rdma));
  } catch (failure) {
    findings.push(fromFailure('device', failure));
  }
  const [ownNetdev = netdev] = port.netdevsOf(machine, info);
  if (info.kind === 'iwarp') findings.push(host.checkPortMapper(machine, info.device));
  if (info.kind === 'roce' && ownNetdev !== undefined) {
    findings.push(host.checkFlowControl(machine, ownNetdev, view.get('ms_async_rdma_dscp')));
  }
  const before = machine.provider.portStats(info);
  if (Object.keys(before.counters).length > 0) await delay(COUNTER_INTERVAL);
  return [...findings, host.checkCounters(before, machine.provider.portStats(info))];
}

/** `stats` are those of the new connection, if it worked. */
async function tryConnection({ backend, view }: Subject, address: string) {
  const findings: HostFinding[] = [];
  const onWarning = ({ message, hint = 'Change the setting that it names.' }: Warning) =>
    void findings.push(warning('backend', message, hint));
  let stage = 'settings';
  try {
    await using transport = await openMember(backend, view, onWarning);
    stage = 'connection';
    const listener = await listenForEchoes(transport, { host: address });
    listener.on('error', (error) => onWarning(toWarning(error)));
    const peer = { transport, target: listener.addresses(), timeout: 30, hint: SILENT_HINT };
    let stats!: ConnectionStats;
    await echoEach(peer, [TEST_BYTES], (idle) => (stats = idle.stats()));
    const through = stats.rdma ? ` through ${stats.rdma.device}` : '';
    const message = `${backend.name} carried ${formatBytes(TEST_BYTES)} to ${address} and back${through}`;
    return { findings: [...findings, ok(stage, message)], stats };
  } catch (failure) {
    return { findings: [...findings, fromFailure(stage, failure)] };
  }
}
