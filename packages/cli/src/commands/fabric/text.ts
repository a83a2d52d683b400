import { escapeText } from '@verbline/core/util/text';
import { figure, formatMs, formatRate, formatTable } from '../../shared/format.js';
import { formatFinding } from '../../shared/report.js';
import { groupByValue } from './compare.js';
import { quantileOf } from './faults.js';
import { type FabricFinding, type Link, listOf, type NetworkReport, type Report } from './report.js';

/** Beyond this, each link is one character. */
const MAX_COLUMNS = 12;
const MAX_FINDINGS = 50;

export function formatText(report: Report): string {
  const { findings } = report;
  const shown = findings
    .slice(0, MAX_FINDINGS)
    .map((finding, index) => formatFinding(`${index + 1}. `, { ...finding, message: findingText(finding) }));
  if (findings.length > MAX_FINDINGS) shown.push(`and ${findings.length - MAX_FINDINGS} more, which --json lists`);
  const networks = report.networks.map((network) => {
    const [title, ...notes] = describeNetwork(network).map((line) => escapeText(line, 2000));
    return [title, ...(network.links.length > 0 ? [matrix(report, network)] : []), ...notes].join('\n');
  });
  const notes = versionNotes(report).map((line) => escapeText(line, 2000));
  return [...networks, ...notes, ...shown, summary(report)].join('\n\n');
}

export function findingText({ network, message }: FabricFinding): string {
  return network ? `On the ${network} network, ${message}` : message;
}

export function summary({ findings, hosts, seconds }: Report): string {
  const finished = hosts.filter(({ state }) => state === 'finished').length;
  return `${countFindings(findings.length)}. ${finished} of ${hosts.length} hosts were checked in ${seconds} s.`;
}

export function countFindings(count: number): string {
  return count === 0 ? 'No findings' : `${count} finding${count === 1 ? '' : 's'}`;
}

/** A title, and lines of figures. */
export function describeNetwork({ network, type, sameAs, links, incast }: NetworkReport): string[] {
  if (sameAs) return [`The ${network} network is the ${sameAs} one.`];
  const whole = links.filter(({ failure }) => !failure);
  const [rate, latency] = [quantileOf(whole, 'megabytesPerSecond', 0.5), quantileOf(whole, 'latencyMs', 0.5)];
  return [
    `The ${network} network: ${type}`,
    whole.length === 0
      ? 'No link carried its test.'
      : `The median link: ${formatRate(rate)}, and ${formatMs(latency)} for a round trip.`,
    whole.some(({ retransmissions }) => retransmissions === null) &&
      'Some ports count no retransmissions, so loss there shows only as a low rate.',
    incast && `${incast.senders} hosts to ${incast.to} at once: ${formatRate(incast.megabytesPerSecond)} in all.`,
  ].filter((line) => typeof line === 'string');
}

/** Differences that are worth knowing, and are no fault. */
export function versionNotes({ hosts }: Report): string[] {
  return ['node', 'kernel'].flatMap((name) => {
    const groups = groupByValue(
      hosts.flatMap((host) => (host.versions ? [[host.name, host.versions[name] ?? '?']] : [])),
    );
    const list = groups.map(([value, members]) => `${value} on ${listOf(members, 3)}`);
    return groups.length > 1 ? [`Note: the ${name} version is ${list.join('; ')}.`] : [];
  });
}

/** Each host's links to every host, in the list's order. */
export function matrixRows({ hosts }: Report, { links }: NetworkReport): [host: string, links: (Link | undefined)[]][] {
  const byEnds = new Map(links.map((link) => [`${link.from} ${link.to}`, link]));
  return hosts.map(({ name }) => [name, hosts.map((to) => byEnds.get(`${name} ${to.name}`))]);
}

function matrix(report: Report, network: NetworkReport): string {
  const rows = matrixRows(report, network);
  const label = (name: string, index: number): string => `${index + 1} ${name}`;
  if (rows.length > MAX_COLUMNS) {
    const mark = (link?: Link): string => (link ? (link.failure ? 'X' : link.fault ? '!' : '.') : '-');
    const table = formatTable(rows.map(([name, links], index) => [label(name, index), links.map(mark).join('')]));
    return `From each row to each column: . is sound, ! is at fault, X failed, and - was not tested.\n${table}`;
  }
  const cell = (link?: Link): string =>
    link ? (link.failure ? 'FAILED' : `${link.fault ? '!' : ''}${figure(link.megabytesPerSecond ?? 0)}`) : '-';
  const head = ['MB/s from \\ to', ...rows.map((_, index) => index + 1)];
  return formatTable([head, ...rows.map(([name, links], index) => [label(name, index), ...links.map(cell)])], 1);
}
