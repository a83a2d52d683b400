// One page that loads nothing and runs no script.
import { escapeText } from '@verbline/core/util/text';
import { figure, formatMs, formatRate } from '../../shared/format.js';
import { baselineOf } from './faults.js';
import type { Link, NetworkReport, Report } from './report.js';
import { describeNetwork, findingText, matrixRows, summary, versionNotes } from './text.js';

/** Beyond this, the cells have no room for figures. */
const MAX_COLUMNS = 24;

const STYLE = `body{font:15px/1.5 system-ui,sans-serif;margin:2rem;color:#1c2430;background:#fff}
h1{font-size:1.5rem}h2{font-size:1.15rem;margin-top:2rem}p,li{max-width:60rem}li{margin-bottom:.6rem}li p{margin:0}
.map{overflow:auto}table{border-collapse:collapse;font-variant-numeric:tabular-nums}caption{text-align:left;white-space:nowrap}
th,td{padding:.3rem .6rem;border:1px solid #fff;text-align:right;white-space:nowrap}th[scope=row]{text-align:left}
.dense{font-size:10px;line-height:1}.dense th,.dense td{padding:1px;min-width:13px;text-align:center}.dense th[scope=row]{text-align:left}
.untested{background:#eee}.fault{background:#f6a742;font-weight:700}.failed{background:#b3261e;color:#fff;font-weight:700}
.ports th,.ports td{text-align:left;border-bottom:1px solid #ddd}details{margin-top:1rem}`;

function text(value: unknown): string {
  return escapeText(String(value), 2000).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function formatHtml(report: Report): string {
  const findings = report.findings.map(
    (finding) => `<li><p><strong>${text(findingText(finding))}</strong></p><p>${text(finding.remedy)}</p></li>`,
  );
  return [
    '<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
    `<title>verbline fabric</title><style>${STYLE}</style></head><body>`,
    `<h1>verbline fabric</h1><p>${text(summary(report))}</p>`,
    findings.length > 0 ? `<h2>Findings</h2><ol>${findings.join('\n')}</ol>` : '',
    ...report.networks.map((network) => section(report, network)),
    ...versionNotes(report).map((note) => `<p>${text(note)}</p>`),
    '</body></html>\n',
  ].join('\n');
}

function section(report: Report, network: NetworkReport): string {
  const [title, ...notes] = describeNetwork(network).map(text);
  if (network.sameAs) return `<p>${title}</p>`;
  return `<h2>${title}</h2><p>${notes.join(' ')}</p>\n${heatMap(report, network)}\n${portTable(network)}`;
}

function heatMap(report: Report, network: NetworkReport): string {
  const rows = matrixRows(report, network);
  const isDense = rows.length > MAX_COLUMNS;
  const typical = baselineOf(network.links).megabytesPerSecond;
  const head = rows.map(([name], index) => `<th scope="col" title="${text(name)}">${index + 1}</th>`);
  const body = rows.map(([name, links], index) => {
    return `<tr><th scope="row">${index + 1} ${text(name)}</th>${links.map((link) => cell(link, typical, isDense)).join('')}</tr>`;
  });
  const caption = 'MB/s from each row to each column. Darker blue is faster, orange is at fault, and red failed.';
  return `<div class="map"><table${isDense ? ' class="dense"' : ''}><caption>${caption}</caption>
<tr><td></td>${head.join('')}</tr>\n${body.join('\n')}</table></div>`;
}

function cell(link: Link | undefined, typical: number, isDense: boolean): string {
  if (!link) return '<td class="untested"></td>';
  const { from, to, megabytesPerSecond = 0, latencyMs = 0, symptom } = link;
  const title = text(`${from} to ${to}: ${symptom ?? `${formatRate(megabytesPerSecond)}, ${formatMs(latencyMs)}`}`);
  if (link.failure) return `<td class="failed" title="${title}">${isDense ? 'X' : 'failed'}</td>`;
  const rate = isDense ? '' : figure(megabytesPerSecond);
  if (link.fault) return `<td class="fault" title="${title}">!${rate}</td>`;
  const lightness = Math.round(98 - 28 * Math.min(1.2, megabytesPerSecond / (typical || 1)));
  return `<td style="background:hsl(208 75% ${lightness}%)" title="${title}">${rate}</td>`;
}

function portTable({ ports }: NetworkReport): string {
  const list = (record: object, joint: string): string =>
    Object.entries(record)
      .map((entry) => entry.join(joint))
      .join(', ');
  const rows = ports.map(({ host, address = '', port, facts, errors }) => {
    const cells = [host, address, port, list(facts, ' '), list(errors, ' +')];
    return `<tr>${cells.map((each) => `<td>${text(each)}</td>`).join('')}</tr>`;
  });
  const head = ['Host', 'Address', 'Port', 'Settings', 'Counters that rose'].map((name) => `<th>${name}</th>`).join('');
  return `<details><summary>Ports</summary><div class="map"><table class="ports"><tr>${head}</tr>\n${rows.join('\n')}</table></div></details>`;
}
