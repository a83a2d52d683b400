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
import { examineCeph } from './ceph-readers.js';
import { fromFailure, type HostFinding, hasError, note, ok, warning } from './finding.js';
import { checkMember } from './member-checks.js';

/** `network` and `type` are absent for the configuration's own findings. */
export type Findings = (HostFinding & { network?: NetworkName; type?: string })[];

export interface Report {
  /** False if the configuration is wrong, or a network cannot work. */
  ok: boolean;
  /** Whether Ceph's own daemons could run. Absent where they were not considered. */
  ceph?: { ok: boolean };
  networks: { network: NetworkName; type: string; ok: boolean }[];
  findings: Findings;
}

/** What stops Ceph is an error only with `forCeph`, since a file may be meant for verbline alone. */
export async function examine(context: Context, forCeph: boolean): Promise<Report> {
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
    const findings = await examineCeph(options, configured?.config ?? { sources }, forCeph);
    report.ceph = { ok: findings.every((finding) => finding.status !== 'warning') };
    for (const finding of findings) if (forCeph && finding.status === 'warning') finding.status = 'error';
    report.findings.push(...findings);
  }
  if (!configured) return { ...report, ok: false };
  for (const network of NETWORKS) {
    const view = new NetworkView(configured.config, network);
    // Only a name that was asked for is excused an address; with none, the question is whether this host fits the file.
    const findings = await checkNetwork(configured, view, options.name === undefined || mustHaveAddress(view));
    report.findings.push(...findings.map((finding) => ({ network, ...finding })));
    const type = [...new Set(findings.flatMap((each) => each.type ?? []))].join(',') || view.get('ms_type');
    report.networks.push({ network, type, ok: !hasError(findings) });
  }
  return { ...report, ok: !hasError(report.findings) };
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

async function checkNetwork({ registry }: Configured, view: NetworkView, needsAddress: boolean): Promise<Findings> {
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
  const members: Findings[] = [];
  const [, ...fallbacks] = types.filter((type) => !registry.get(type).hostOnly);
  for (const type of types) {
    const subject = { backend: registry.get(type), view, address: (fallbacks.includes(type) && elsewhere) || address };
    members.push((await checkMember(subject)).map((finding) => ({ type, ...finding })));
  }
  // A list works while one of its members does.
  if (members.some((member) => !hasError(member))) {
    for (const finding of members.flat()) if (finding.status === 'error') finding.status = 'warning';
  }
  return [...findings, ...members.flat()];
}
