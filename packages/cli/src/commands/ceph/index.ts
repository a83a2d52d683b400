import { readFile, writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { type CommandReply, connectMonitors, type MonitorClient, type MonitorCommand } from '@verbline/ceph';
import { loadClientConfig, parseCommandLine } from '@verbline/ceph/internal';
import type { Warning } from '@verbline/core/backend/backend';
import { escapeText } from '@verbline/core/util/text';
import type { Command } from 'commander';
import { action, type Context, examples } from '../../shared/context.js';
import * as parse from '../../shared/parse.js';
import { fileError, formatProblem, toWarning, usageError } from '../../shared/report.js';

interface Options {
  status?: boolean;
  format?: string;
  inFile?: string;
  outFile?: string;
  tell?: string;
  timeout?: number;
  id?: string;
  cluster?: string;
  m?: string;
  k?: string;
}

export function define(command: Command): void {
  command
    .description(
      "Runs a command on a Ceph cluster's monitors as `ceph` does, with its ceph.conf and keyring as they are.",
    )
    .argument('[words...]', "any of the monitors' commands; ping [mon.ID]; tell mon.ID WORDS; or command JSON")
    .allowUnknownOption()
    .option('-s, --status', 'the same as status')
    .option('-f, --format <format>', 'such as json-pretty')
    .option('-i, --in-file <file>', "the command's input; - is standard input")
    .option('-o, --out-file <file>', 'write its output there')
    .option('--tell <mon.id>', 'the same as tell')
    .option('--id <id>', 'log in as client.<id>')
    .option('--cluster <name>', 'the name of the cluster, which names its files (default: ceph)')
    .option('-m <addresses>', 'the same as --mon-host')
    .option('-k <file>', 'the same as --keyring')
    .option('--timeout <seconds>', 'how long to wait for each answer (default: 30)', parse.seconds(0.001));
  examples(command, [
    ['Is the cluster healthy?', 'verbline ceph health detail'],
    ['See which monitors are up', "verbline ceph ping 'mon.*'"],
    ['Store a file', 'verbline ceph config-key set motd -i motd.txt'],
  ]);
  action<Options>(command, async (context, options, ...typed) => {
    const [tell, words] = typed[0] === 'tell' ? [typed[1], typed.slice(2)] : [options.tell, typed];
    if (options.status) words.unshift('status');
    if (words.length === 0) throw usageError('There is no command', 'Try `verbline ceph status`.');
    const given = words[0] === 'command' ? parseJsonCommand(words) : undefined;
    const input = options.inFile === undefined ? undefined : await readInput(options.inFile);
    await using monitors = await connect(context, options);
    if (words[0] === 'ping' && words.length <= 2 && tell === undefined)
      return await pingEach(context, monitors, words[1]);

    const send = (each: MonitorCommand, input?: Buffer): Promise<CommandReply> =>
      tell === undefined ? monitors.command(each, { input }) : monitors.tell(tell, each, { input });
    const parsed = given ?? parseCommandLine(words, (await send({ prefix: 'get_command_descriptions' })).json());
    const format = options.format ?? (context.json ? 'json' : undefined);
    await printReply(context, await send({ format, ...parsed }, input), options.outFile);
  });
}

async function connect(context: Context, { timeout, id, cluster, m, k }: Options): Promise<MonitorClient> {
  const load = context.loadOptions({ mon_host: m, keyring: k, ms_request_timeout: timeout });
  if (id !== undefined && load.name !== undefined) throw usageError('--id and --name are both given', 'Keep one.');
  // A cluster's own file is full of options that have no effect here, and its operator knows that.
  const onWarning = (warning: Warning): unknown => warning.code === 'VERBLINE_NO_EFFECT' || load.onWarning(warning);
  const options = { ...load, cluster, name: id === undefined ? load.name : `client.${id}`, onWarning };
  return connectMonitors(await context.networkConfig('public', undefined, options, loadClientConfig), { onWarning });
}

/** The text may hold a key, so an error does not quote it. */
function parseJsonCommand([, text = '', ...more]: string[]): MonitorCommand {
  try {
    const command = /^[\w -]+$/.test(text) ? { prefix: text } : JSON.parse(text);
    if (typeof command.prefix === 'string' && command.prefix !== '' && more.length === 0) return command;
  } catch {
    // Reported below.
  }
  throw usageError('The command is not a JSON object with a prefix', `Quote it like '{"prefix": "osd pool ls"}'.`);
}

function readInput(path: string): Promise<Buffer> {
  return (path === '-' ? buffer(process.stdin) : readFile(path)).catch(fileError('read the input', '-i'));
}

/** A pipe or a file gets the monitor's bytes as they are, since they may be a binary map. A terminal gets them escaped. */
async function printReply(context: Context, { output, status }: CommandReply, file = '-'): Promise<void> {
  const escaped = (text: string): string => text.replace(/[^\n\t]+/g, (part) => escapeText(part, part.length));
  if (file !== '-') await writeFile(file, output).catch(fileError('write the output', '-o'));
  else process.stdout.write(process.stdout.isTTY ? escaped(output.toString()).replace(/(?<=[^\n])$/, '\n') : output);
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
