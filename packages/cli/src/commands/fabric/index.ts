import { writeFile } from 'node:fs/promises';
import { VerblineError } from '@verbline/core';
import { errorCode } from '@verbline/core/internal';
import type { Command } from 'commander';
import { action, type Context, examples } from '../../shared/context.js';
import { type Limits, limitOptions } from '../../shared/health.js';
import * as parse from '../../shared/parse.js';
import { unreadSection } from '../../shared/sections.js';
import { Agent } from './agent.js';
import { coordinate } from './coordinator.js';
import { findSelf, parseHosts } from './hosts.js';
import { formatHtml } from './html.js';
import type { Report } from './report.js';
import { countFindings, formatText } from './text.js';

const DEFAULT_PORT = 7471;
/** Milliseconds between two lines of progress in a log. */
const LOG_INTERVAL = 2000;

interface Options extends Limits {
  hosts: string;
  self?: string;
  port: number;
  wait: number;
  duration: number;
  timeout: number;
  html?: string;
}

export function define(command: Command): void {
  command
    .description(
      'Tests every pair of hosts on both networks, and names the host, direction or pair at fault. Start the same ' +
        'command on every host; the first in the list prints the report. Exits with 1 if there is a finding.',
    )
    .requiredOption('--hosts <list>', "names or addresses between commas, ranges such as 'node[1-8]', or @FILE")
    .option('--self <name>', "this host's entry in the list (default: found by host name or address)")
    .option('--port <number>', 'the TCP port on which the hosts find each other', parse.integer(1, 65535), DEFAULT_PORT)
    .option('--wait <seconds>', 'how long the hosts have to join', parse.seconds(0.1), 60)
    .option('-t, --duration <seconds>', 'how long to send in each direction of each pair', parse.seconds(0.01), 0.25)
    .option('--timeout <seconds>', 'how long a link may be silent', parse.seconds(0.1), 5)
    .option('--html <file>', 'also write the report there, as one page with a heat map');
  limitOptions(command);
  examples(command, [
    [
      'Check a cluster before it moves to RDMA',
      "pdsh -w 'node[1-8]' \"verbline fabric -c ceph.conf --hosts 'node[1-8]'\"",
    ],
    [
      'Under Slurm, with a floor for the rate',
      'srun verbline fabric --hosts "$SLURM_JOB_NODELIST" --min-rate 10Gbit/s',
    ],
  ]);
  action<Options>(command, run);
}

async function run(context: Context, options: Options): Promise<void> {
  const hosts = await parseHosts(options.hosts, options.port);
  await using agent = new Agent(context, hosts, await findSelf(hosts, options.self), options.timeout);
  await agent.listen();
  if (agent.self === 0 && context.name === undefined) await warnOfSections(context);
  using progress = showProgress(context);
  progress.update(`waiting up to ${options.wait} s for ${hosts.length} hosts`);
  const outcome = await agent.follow(options.wait * 1000);
  if (outcome) {
    progress.clear();
    if (!context.json)
      process.stderr.write(`${countFindings(outcome.findings)}. ${outcome.coordinator} has the report.\n`);
    if (outcome.findings > 0) process.exitCode = 1;
    return;
  }
  // A host that takes over has waited already, and the others are waiting for it.
  const wait = agent.self === 0 ? options.wait : Math.min(options.wait, 4 * options.timeout);
  await coordinate(agent, wait * 1000, { ...options, onProgress: progress.update }, async (report) => {
    progress.clear();
    context.print(report, formatText(report));
    if (!report.ok) process.exitCode = 1;
    if (options.html !== undefined) await writeHtml(options.html, report);
  });
}

async function warnOfSections(context: Context): Promise<void> {
  // A configuration that does not load is a finding of the report.
  const unread = await context.networkConfig('public').then(unreadSection, () => undefined);
  if (unread) context.warn(unread);
}

async function writeHtml(path: string, report: Report): Promise<void> {
  await writeFile(path, formatHtml(report)).catch((cause) => {
    const hint = 'Give --html a file in a folder that this user may write to.';
    throw new VerblineError(errorCode(cause) ?? 'EIO', `Cannot write the page: ${cause.message}`, { hint, cause });
  });
}

/** One line that is rewritten on a terminal, and in a log a line for each phase and then now and again. Under `--json` a log gets none. */
function showProgress({ json }: Context): Disposable & { update(text: string): void; clear(): void } {
  const { stderr } = process;
  let last = { phase: '', time: 0 };
  const clear = (): void => void (stderr.isTTY && stderr.write('\r\x1b[K'));
  const update = (text: string): void => {
    if (stderr.isTTY) return void stderr.write(`\r\x1b[K${text}`);
    const phase = text.replace(/\d+/g, '');
    if (json || (phase === last.phase && performance.now() - last.time < LOG_INTERVAL)) return;
    last = { phase, time: performance.now() };
    stderr.write(`${text}\n`);
  };
  return { update, clear, [Symbol.dispose]: clear };
}
