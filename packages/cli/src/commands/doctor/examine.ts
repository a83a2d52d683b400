import {
  cephDifferences,
  type LayeredConfig,
  NETWORKS,
  type NetworkName,
  readSources,
} from '@verbline/config/internal';
import {
  type Configured,
  checkPortRange,
  configure,
  fallbackHosts,
  mustHaveAddress,
  NetworkView,
  networkAddress,
} from '@verbline/stack/internal';
import type { Context } from '../../shared/context.js';
import { unreadSection } from '../../shared/sections.js';
import { checkCeph } from './ceph-checks.js';
import { findReaders, readStored, type Stored } from './ceph-readers.js';
import { fromFailure, type HostFinding, hasError, note, ok, warning } from './finding.js';
import type { Machine } from './machine.js';
import { checkMember } from './member-checks.js';

export interface Report {
  /** False if the configuration is wrong, or a network cannot work. */
  ok: boolean;
  /** Whether Ceph's own daemons could run. Absent where they were not considered. */
  ceph?: { ok: boolean };
  networks: { network: NetworkName; type: string; ok: boolean }[];
  /** `network` and `type` are absent for the configuration's own findings. */
  findings: (HostFinding & { network?: NetworkName; type?: string })[];
}

/** What stops Ceph is an error only with `forCeph`, since a file may be meant for verbline alone. */
export async function examine(machine: Machine, context: Context, forCeph: boolean): Promise<Report> {
  const options = context.loadOptions();
  const report: Report = { ok: true, networks: [], findings: [] };
  let configured: Configured | undefined;
  try {
    const config = await context.networkConfig('public', undefined, { ...options, onWarning() {} });
    configured = configure(config, undefined, () => {});
    report.findings.push(...checkConfig(configured.config));
    const unread = options.name === undefined && unreadSection(configured.config);
    if (unread) report.findings.push(note('config', unread.message, unread.hint));
  } catch (failure) {
    report.findings.push(fromFailure('config', failure));
  }
  // Ceph may take a file that verbline refuses. One that cannot be read at all is reported above.
  const sources =
    configured?.config.sources ?? (await (async () => readSources(options, new Map()))().catch(() => undefined));
  if (sources && (forCeph || sources.file?.format === 'ini')) {
    const notes: HostFinding[] = [];
    const stored = forCeph
      ? await readStored(options).catch((failure) => void notes.push(notRead(failure)))
      : undefined;
    const readers = findReaders(machine, options, configured?.config ?? { sources }, stored ?? []);
    const basis = stored ? ", with the monitors' own settings" : ", unless the monitors' own settings say otherwise";
    const findings = [...checkCeph(machine, readers, basis), ...notes, ...checkMasks(stored ?? [])];
    const status = forCeph ? 'error' : 'warning';
    report.ceph = { ok: findings.every((finding) => finding.status !== 'warning') };
    report.findings.push(
      ...findings.map((each): HostFinding => (each.status === 'warning' ? { ...each, status } : each)),
    );
  }
  if (!configured) return { ...report, ok: false };
  for (const network of NETWORKS) {
    const view = new NetworkView(configured.config, network);
    // Only a name that was asked for is excused an address; with none, the question is whether this host fits the file.
    const findings = await checkNetwork(machine, configured, view, options.name === undefined || mustHaveAddress(view));
    report.findings.push(...findings.map((finding) => ({ network, ...finding })));
    const type = [...new Set(findings.flatMap((each) => each.type ?? []))].join(',') || view.get('ms_type');
    report.networks.push({ network, type, ok: !hasError(findings) });
  }
  return { ...report, ok: !hasError(report.findings) };
}

function notRead(failure: unknown): HostFinding {
  const message = `the settings that \`ceph config set\` keeps in the monitors were not read: ${(failure as Error).message}`;
  return note('ceph', message, 'Look for ms_ and _network options in `ceph config dump`.');
}

function checkMasks(stored: Stored): HostFinding[] {
  const masked = stored.filter(({ name, mask }) => name.startsWith('ms_') && !/^(host:[^/]*)?$/.test(mask));
  return masked.map(({ section, name, mask }) =>
    note('ceph', `the monitors' ${name} for ${section}/${mask} was not checked`),
  );
}

function checkConfig(config: LayeredConfig): HostFinding[] {
  return [
    ok('config', `${config.file ? `read ${config.file}` : 'found no file, so the defaults hold,'} as ${config.name}`),
    ...config.warnings.map(({ code, message, hint = '' }) =>
      (code === 'VERBLINE_NO_EFFECT' ? note : warning)('config', message, hint),
    ),
    ...cephDifferences(config).map(({ message, remedy }) => note('ceph', message, remedy)),
  ];
}

async function checkNetwork(
  machine: Machine,
  { registry }: Configured,
  view: NetworkView,
  needsAddress: boolean,
): Promise<Report['findings']> {
  const findings: HostFinding[] = [];
  let address: string | undefined;
  let elsewhere: string | undefined;
  let types: string[];
  try {
    checkPortRange(view);
    types = view.types();
  } catch (failure) {
    return [fromFailure('config', failure)];
  }
  try {
    const { host, key } = networkAddress(view);
    if (key !== undefined) {
      address = host;
      findings.push(ok('address', `${host}, by ${view.cite(key)}`));
    }
    if (types.length > 1) elsewhere = fallbackHosts(view)?.[0];
  } catch (failure) {
    findings.push({ ...fromFailure('address', failure), status: needsAddress ? 'error' : 'note' });
  }
  const members: Report['findings'][] = [];
  const [, ...fallbacks] = types.filter((type) => !registry.get(type).hostOnly);
  for (const type of types) {
    const subject = { backend: registry.get(type), view, address: (fallbacks.includes(type) && elsewhere) || address };
    members.push((await checkMember(machine, subject)).map((finding) => ({ type, ...finding })));
  }
  // A list works while one of its members does.
  const works = members.some((member) => !hasError(member));
  const soften = (finding: HostFinding): HostFinding =>
    works && finding.status === 'error' ? { ...finding, status: 'warning' } : finding;
  return [...findings, ...members.flat().map(soften)];
}
