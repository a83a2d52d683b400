import type { Command } from 'commander';
import { action, examples } from '../../shared/context.js';
import { formatFinding } from '../../shared/report.js';
import { examine, type Findings, type Report } from './examine.js';

export function define(command: Command): void {
  command.description(
    'Checks that this host can run the configuration, says how to fix what it cannot, and connects to itself on ' +
      "each network. It also says what would stop Ceph's own daemons. Exits with 1 if a network cannot work.",
  );
  command.option('--ceph', "read the monitors' settings too, and exit with 1 if Ceph's own daemons would fail");
  examples(command, [
    ["Check a daemon's configuration, as the daemon's user", 'verbline doctor -c ceph.conf --name osd.3'],
    ['Before switching Ceph to RDMA', 'verbline doctor --ceph -c new.conf --name osd.3'],
    ['Would RoCE work here?', 'verbline doctor --ms-type async+rdma'],
  ]);
  action<{ ceph?: true }>(command, async (context, { ceph = false }) => {
    const report = await examine(context, ceph);
    context.print(report, formatReport(report));
    if (!report.ok) process.exitCode = 1;
  });
}

function formatReport({ ceph, networks, findings }: Report): string {
  const printed = new Set<string>();
  const section = (title: string, belongs: (finding: Findings[number]) => boolean): string => {
    const lines = findings
      .filter(belongs)
      .map((each) => formatFinding(`  ${each.status.padEnd(8)} ${each.check.padEnd(10)} `, each));
    const fresh = lines.filter((line) => !printed.has(line));
    for (const line of lines) printed.add(line);
    const repeated = lines.length - fresh.length;
    return [title, ...new Set(fresh), ...(repeated > 0 ? [`  (${repeated} as above)`] : [])].join('\n');
  };
  const conclusions = networks.map(({ network, ok }) => {
    const own = findings.filter((each) => each.network === network);
    if (!ok) return `The ${network} network cannot work.`;
    if (own.some(({ check, status }) => check === 'address' && status === 'note'))
      return `The ${network} network was tried, but has no address here.`;
    return `The ${network} network works within this host${own.some(({ status }) => status === 'warning') ? ', with warnings' : ''}.`;
  });
  const conclusion = conclusions.join(' ') || 'The configuration cannot be used.';
  return [
    section('Configuration', ({ network, check }) => !network && check !== 'ceph'),
    ...networks.map(({ network, type }) =>
      section(`The ${network} network: ${type}`, (each) => each.network === network),
    ),
    ...(ceph ? [section("Ceph's own daemons", ({ check }) => check === 'ceph')] : []),
    ceph?.ok === false ? `${conclusion} Ceph's own daemons would fail.` : conclusion,
  ].join('\n\n');
}
