import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { type CommandReply, connectMonitors, type MonitorClient, type MonitorCommand } from '@verbline/ceph';
import { loadClientConfig } from '@verbline/ceph/internal';
import { VerblineError, type Warning } from '@verbline/core';
import { errorCode, escapeText } from '@verbline/core/internal';
import type { Command } from 'commander';
import { action, type Context, examples } from '../../shared/context.js';
import * as parse from '../../shared/parse.js';
import { formatProblem, toWarning, usageError } from '../../shared/report.js';

interface Options {
  timeout?: number;
  id?: string;
  cluster?: string;
  m?: string;
  k?: string;
}

interface CommandOptions extends Options {
  inFile?: string;
  tell?: string;
}

export function define(command: Command): void {
  command.description("Talks to a Ceph cluster's monitors, with its ceph.conf and keyring as they are.");
  const subcommand = (name: string, description: string): Command =>
    command
      .command(name)
      .description(description)
      .option('--id <id>', 'log in as client.<id>')
      .option('--cluster <name>', 'the name of the cluster, which names its files (default: ceph)')
      .option('-m <addresses>', 'the same as --mon-host')
      .option('-k <file>', 'the same as --keyring')
      .option('--timeout <seconds>', 'how long to wait for each answer (default: 30)', parse.seconds(0.001));

  const status = subcommand('status', "Prints the cluster's status, as `ceph -s` does.");
  examples(status, [['Print the JSON of `ceph -s -f json`', 'verbline ceph status -c /etc/ceph/ceph.conf --json']]);
  action<Options>(status, (context, options) => run(context, options, { prefix: 'status' }));

  const ping = subcommand('ping', 'Asks a monitor for its state, and times the answer.');
  ping.argument('[mon.id]', "the monitor, or 'mon.*' for each in turn (default: the first that answers)");
  examples(ping, [['See which monitors are up', "verbline ceph ping 'mon.*'"]]);
  action<Options>(ping, (context, options, monitor) => {
    return withMonitors(context, options, (monitors) => pingEach(context, monitors, monitor));
  });

  const any = subcommand('command', 'Runs any monitor command, given as JSON or as its prefix alone.')
    .argument('<json>', 'such as \'{"prefix": "osd pool ls"}\'')
    .option('-i, --in-file <file>', "the command's input; - is standard input")
    .option('--tell <mon.id>', 'send it to one daemon, as `ceph tell` does');
  examples(any, [
    ['List the pools', `verbline ceph command '{"prefix": "osd pool ls"}' --json`],
    ['Store a file', `verbline ceph command '{"prefix": "config-key set", "key": "motd"}' -i motd.txt`],
  ]);
  action<CommandOptions>(any, (context, options, text) => run(context, options, parseCommand(text)));

  examples(command, [
    ['Is the cluster healthy?', 'verbline ceph status'],
    ['Ask as another user', 'verbline ceph status --name client.monitoring --keyring monitoring.keyring'],
  ]);
}

async function withMonitors(
  context: Context,
  { timeout, id, cluster, m, k }: Options,
  use: (monitors: MonitorClient) => Promise<void>,
): Promise<void> {
  const load = { ...context.loadOptions(), cluster };
  if (m !== undefined) load.args.push(`--mon_host=${m}`);
  if (k !== undefined) load.args.push(`--keyring=${k}`);
  const args = [...load.args];
  const given = context.settings.ms_public_type ?? context.settings.ms_type;
  // Whoever types --ms-type means the monitors' network, even if the file gives that one a type of its own.
  if (given !== undefined) args.push(`--ms_public_type=${given}`);
  if (timeout !== undefined) args.push(`--ms_request_timeout=${timeout}`);
  if (id !== undefined && load.name !== undefined) throw usageError('--id and --name are both given', 'Keep one.');
  // A cluster's own file is full of options that have no effect here, and its operator knows that.
  const onWarning = (warning: Warning): unknown => warning.code === 'VERBLINE_NO_EFFECT' || load.onWarning(warning);
  const options = { ...load, name: id === undefined ? load.name : `client.${id}`, onWarning };
  // Loaded first as it was typed, so that a bad --ms-type is reported once and under its own name.
  await loadClientConfig({ ...options, onWarning() {} });
  const config = await loadClientConfig({ ...options, args });
  const monitors = await connectMonitors(config, { onWarning });
  await use(monitors).finally(() => monitors.close());
}

/** The text may hold a key, so an error does not quote it. */
function parseCommand(text: string): MonitorCommand {
  if (/^[\w -]+$/.test(text)) return { prefix: text };
  try {
    const command = JSON.parse(text);
    if (typeof command.prefix === 'string' && command.prefix !== '') return command;
  } catch {
    // Reported below.
  }
  throw usageError('The command is not a JSON object with a prefix', `Quote it like '{"prefix": "osd pool ls"}'.`);
}

async function run(context: Context, options: CommandOptions, given: MonitorCommand): Promise<void> {
  const { tell, inFile } = options;
  const command = context.json ? { format: 'json', ...given } : given;
  const input = inFile === undefined ? undefined : await readInput(inFile);
  await withMonitors(context, options, async (monitors) => {
    const reply = tell === undefined ? monitors.command(command, { input }) : monitors.tell(tell, command, { input });
    printReply(context, await reply);
  });
}

async function readInput(path: string): Promise<Buffer> {
  try {
    return await (path === '-' ? buffer(process.stdin) : readFile(path));
  } catch (cause) {
    const message = `Cannot read the input: ${(cause as Error).message}`;
    throw new VerblineError(errorCode(cause) ?? 'EIO', message, { hint: 'Check the path after -i.', cause });
  }
}

/** A pipe or a file gets the monitor's bytes as they are, since they may be a binary map. A terminal gets them escaped. */
function printReply(context: Context, { output, status }: CommandReply): void {
  const escaped = (text: string): string => text.replace(/[^\n\t]+/g, (part) => escapeText(part, part.length));
  if (process.stdout.isTTY) process.stdout.write(escaped(output.toString()).replace(/(?<=[^\n])$/, '\n'));
  else process.stdout.write(output);
  if (status !== '' && !context.json) process.stderr.write(`${escaped(status.trimEnd())}\n`);
}

async function pingEach(context: Context, monitors: MonitorClient, which: string | undefined): Promise<void> {
  if (which !== 'mon.*') return pingOne(context, monitors, which);
  for (const { name } of monitors.monmap.monitors) {
    await pingOne(context, monitors, name).catch((error) => {
      const problem = { ...toWarning(error), message: `mon.${name}: ${error.message}` };
      process.stderr.write(`${formatProblem('error', problem, context.json)}\n`);
      process.exitCode = 1;
    });
  }
}

async function pingOne(context: Context, monitors: MonitorClient, monitor: string | undefined): Promise<void> {
  const start = performance.now();
  const reply = await monitors.ping({ monitor });
  const time = (performance.now() - start).toFixed(1);
  const { mon_status: { name, state } = { name: '?', state: '?' }, health } = reply;
  const { session } = monitors;
  const how = session ? ` over ${session.type} (auth ${session.auth}, mode ${session.mode})` : '';
  context.print(reply, escapeText(`mon.${name} is ${state}, ${health?.status}: answered in ${time} ms${how}`));
}
