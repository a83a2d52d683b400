// The report is meant for a public bug tracker, so it has no address, host name, path or serial number.
import { isIP } from 'node:net';
import { arch, release } from 'node:os';
import { escapeText, formatBytes } from '@verbline/core/util/text';
import { nativeProvider, type PortInfo, readText } from '@verbline/verbs';
import { inspectPort } from '../../shared/device.js';
import { formatFinding } from '../../shared/report.js';
import { version } from '../../shared/version.js';
import type { Target } from './targets.js';

export interface Result {
  name: string;
  status: 'passed' | 'failed' | 'skipped';
  detail?: string;
}

export interface Run {
  device: string;
  port: number;
  setup: string;
  results: Result[];
}

type Facts = Record<string, unknown>;
type Report = ReturnType<typeof createReport>;

export function redact(text: string): string {
  return text
    .replace(/(::ffff:|\b)\d{1,3}(\.\d{1,3}){3}\b/g, 'ADDRESS')
    .replace(/(?<![\w:])[\da-f]*:[\da-f:]*:[\da-f]*/gi, (word) => (isIP(word) ? 'ADDRESS' : word))
    .replace(/(?<![\w)/])(file:\/\/)?\/(?!dev\/|sys\/|proc\/)([^\s/:'"]+\/)+/g, '.../');
}

/** `withPeer` says whether the checks ran against a second host. */
export function createReport(targets: Target[], given: object, runs: Run[], warnings: string[], withPeer: boolean) {
  return {
    ok: runs.every(({ results }) => results.every(({ status }) => status !== 'failed')),
    withPeer,
    ports: [...new Set(targets.map(({ port }) => port))].map(describePort),
    host: describeHost(),
    settings: Object.fromEntries(Object.entries(given).map(([key, value]) => [key, redact(String(value))])),
    runs,
    warnings: [...new Set(warnings.map(redact))],
  };
}

function describeHost(): Facts {
  const libraries = (readText('/proc/self/maps') ?? '').match(/lib(ibverbs|rdmacm)\.so[\d.]*/g);
  return {
    verbline: version,
    node: process.version,
    kernel: `${release()} ${arch()}`,
    libraries: [...new Set(libraries)].join(' '),
    lockLimit: formatBytes(nativeProvider().lockLimit()),
  };
}

function describePort({ device, port, kind, state }: PortInfo): Facts {
  const provider = nativeProvider();
  const read = (file: string): string | undefined => readText(`/sys/class/infiniband/${device}/${file}`) || undefined;
  const model = /^PCI_ID=(.*)/m.exec(read('device/uevent') ?? '')?.[1];
  const facts = { device, port, kind, state, driver: provider.driverOf(device), model, firmware: read('fw_ver') };
  try {
    const { mtu, needsGrh, pageBytes, limits } = inspectPort(provider, { device, port });
    return { ...facts, rate: read(`ports/${port}/rate`), mtu, needsGrh, pageBytes, ...limits };
  } catch (error) {
    return { ...facts, error: redact((error as Error).message) };
  }
}

export function formatResult({ name, status, detail }: Result): string {
  return formatFinding(`  ${status.padEnd(8)}`, { message: `${name}${detail ? `: ${detail}` : ''}` });
}

export function titleOf({ device, port, setup }: Omit<Run, 'results'>): string {
  return `${device} port ${port}, ${setup}`;
}

export function formatReport({ ok, withPeer, host, settings, ports, runs, warnings }: Report): string {
  const line = (facts: Facts): string => {
    const known = Object.entries(facts).filter(([, value]) => value !== undefined);
    return escapeText(known.map(([key, value]) => `${key}=${value}`).join(', '), 2000);
  };
  const sections = runs.flatMap((run) => {
    const count = (status: string) => `${run.results.filter((result) => result.status === status).length} ${status}`;
    const notable = run.results.filter(({ status, detail }) => status !== 'passed' || detail);
    return [`${titleOf(run)}: ${['passed', 'failed', 'skipped'].map(count).join(', ')}`, ...notable.map(formatResult)];
  });
  return [
    '--- Attach everything from here to a bug report ---',
    line(host),
    `settings: ${line(settings) || 'the defaults'}`,
    ...ports.map(line),
    ...sections,
    ...warnings.map((warning) => `warning: ${escapeText(warning, 2000)}`),
    `The self-test ${ok ? 'passed' : 'FAILED'}, ${withPeer ? 'with a second host' : 'on one host'}.`,
  ].join('\n');
}
