import { writeFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { action, type Context, examples } from '../../shared/context.js';
import { type Limits, limitOptions } from '../../shared/health.js';
import * as parse from '../../shared/parse.js';
import { showProgress } from '../../shared/progress.js';
import { fileError } from '../../shared/report.js';
import { unreadSection } from '../../shared/sections.js';
import { Agent } from './agent.js';
import { coordinate } from './coordinator.js';
import { findSelf, parseHosts } from './hosts.js';
import { formatHtml } from './html.js';
import { countFindings, formatText } from './text.js';

const DEFAULT_PORT = 7471;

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
    ['Before a move to RDMA', "pdsh -w 'node[1-8]' \"verbline fabric -c ceph.conf --hosts 'node[1-8]'\""],
    ['Under Slurm, with a floor', 'srun verbline fabric --hosts "$SLURM_JOB_NODELIST" --min-rate 10Gbit/s'],
  ]);
  action<Options>(command, run);
}

async function run(context: Context, options: Options): Promise<void> {
  const hosts = await parseHosts(options.hosts, options.port);
  await using agent = new Agent(context, hosts, await findSelf(hosts, options.self), options.timeout);
  await agent.listen(options.self !== undefined);
  if (agent.self === 0 && context.options.name === undefined) {
    // A configuration that does not load is a finding of the report.
    const unread = await context.networkConfig('public').then(unreadSection, () => undefined);
    if (unread) context.warn(unread);
  }
  using progress = showProgress(!context.json);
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
    if (options.html !== undefined)
      await writeFile(options.html, formatHtml(report)).catch(fileError('write the page', '--html'));
  });
}
