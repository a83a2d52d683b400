import { escapeText } from '@verbline/core/internal';
import type { Command } from 'commander';
import { action, examples } from '../../shared/context.js';
import { examine, type Report } from './examine.js';
import { thisMachine } from './machine.js';

const INDENT = ' '.repeat(22);

export function define(command: Command): void {
  command.description(
    'Checks that this host can run the configuration, says how to fix what it cannot, and connects to itself on ' +
      'each network. Exits with 1 if a network cannot work.',
  );
  examples(command, [
    ["Check a daemon's configuration, as the daemon's user", 'verbline doctor -c ceph.conf --name osd.3'],
    ['Would RoCE work here?', 'verbline doctor --ms-type async+rdma'],
  ]);
  action(command, async (context) => {
    const report = await examine(thisMachine(), context.loadOptions());
    context.print(report, formatReport(report));
    if (!report.ok) process.exitCode = 1;
  });
}

function formatReport({ ok, networks, findings }: Report): string {
  const printed = new Set<string>();
  const section = (title: string, network: string | undefined): string => {
    const lines = findings.filter((finding) => finding.network === network).map(formatFinding);
    const fresh = lines.filter((line) => !printed.has(line));
    for (const line of lines) printed.add(line);
    const repeated = lines.length - fresh.length;
    return [title, ...new Set(fresh), ...(repeated > 0 ? [`  (${repeated} as above)`] : [])].join('\n');
  };
  const broken = networks.filter((each) => !each.ok).map(({ network }) => `The ${network} network cannot work.`);
  return [
    section('Configuration', undefined),
    ...networks.map(({ network, type }) => section(`The ${network} network: ${type}`, network)),
    ok ? 'Both networks work.' : broken.join(' ') || 'The configuration cannot be used.',
  ].join('\n\n');
}

function formatFinding({ status, check, message, remedy }: Report['findings'][number]): string {
  const lines = [...message.split('\n'), ...(remedy ? [`fix: ${remedy}`] : [])].map((line) => escapeText(line, 2000));
  return `  ${status.padEnd(8)} ${check.padEnd(10)} ${lines.join(`\n${INDENT}`)}`;
}
