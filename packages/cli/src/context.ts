import type { Transport, Warning } from '@verbline/core';
import { createTransport } from '@verbline/stack';
import type { Command } from 'commander';
import { formatJson, formatProblem } from './report.js';
import { splitSettingFlags, withSubcommands } from './setting-flags.js';

const flagSettings = new WeakMap<Command, Record<string, string>>();

/** What every command is given: its configuration, and a way to print. */
export class Context {
  readonly json: boolean;
  /** From `-c`. */
  readonly file: string | undefined;
  /** From `--name`. */
  readonly name: string | undefined;
  /** From flags such as `--ms-type`. */
  readonly settings: Record<string, string>;

  constructor(command: Command) {
    const { json = false, conf, name } = command.optsWithGlobals();
    this.json = json;
    this.file = conf;
    this.name = name;
    this.settings = flagSettings.get(command) ?? {};
  }

  transport(): Promise<Transport> {
    return createTransport(this.settings.ms_type, this.settings, { onWarning: this.warn });
  }

  /** Prints `data` as one line under `--json`, and else `text`, in which a peer's words must be escaped already. */
  print(data: unknown, text: string): void {
    process.stdout.write(`${this.json ? formatJson(data) : text}\n`);
  }

  readonly warn = (warning: Warning): void => {
    process.stderr.write(`${formatProblem('warning', warning, this.json)}\n`);
  };
}

/** Sets a command's action. What it throws is printed with its code and hint, and ends the process. */
export function action<Options>(
  command: Command,
  run: (context: Context, options: Options, ...operands: string[]) => void | Promise<void>,
): void {
  command.action(() => run(new Context(command), command.opts() as Options, ...command.args));
}

/** Ends a command's help with examples: what each is for, and what to type. */
export function examples(command: Command, list: [purpose: string, commandLine: string][]): void {
  const entries = list.map(([purpose, commandLine]) => `  # ${purpose}\n  ${commandLine}`);
  command.addHelpText('after', `\nExamples:\n${entries.join('\n\n')}`);
}

export function addCommonOptions(command: Command): void {
  for (const leaf of withSubcommands(command).filter(({ commands }) => commands.length === 0)) {
    leaf.addHelpText('after', '\nEvery setting is a flag too, such as --ms-type async+rdma, and beats the file.');
  }
  for (const each of withSubcommands(command)) each.configureHelp({ showGlobalOptions: each !== command });
  command
    .optionsGroup('Options of every command:')
    .option('-c, --conf <file>', 'a ceph.conf or JSON file')
    .option('-n, --name <type.id>', 'whose sections of the file to read, such as osd.3')
    .option('--json', 'print JSON, one value to a line')
    .enablePositionalOptions(false);
}

/** Keeps the settings among `args` for the command's context, and gives back the rest. */
export function takeSettings(command: Command, args: string[]): string[] {
  const { settings, rest } = splitSettingFlags(command, args, new Map([['ms_type', 'value']]));
  for (const each of withSubcommands(command)) flagSettings.set(each, settings);
  return rest;
}
