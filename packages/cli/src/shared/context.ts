import { writeSync } from 'node:fs';
import type { LayeredConfig, NetworkName } from '@verbline/config/internal';
import type { Transport, Warning } from '@verbline/core';
import { createStack, type Stack } from '@verbline/stack';
import { configure, load, openLogFile, openStackNetwork, settingKinds } from '@verbline/stack/internal';
import type { Command } from 'commander';
import { firstOfEach, formatJson, formatProblem, toWarning } from './report.js';
import { splitSettingFlags } from './setting-flags.js';

/** The options of every command, from which another process can make the same context. */
export interface CommonOptions {
  json?: boolean;
  conf?: string;
  name?: string;
  network?: NetworkName;
  /** From flags such as `--ms-type`. */
  settings: Record<string, string>;
}

type LoadOptions = { file?: string; name?: string; args: string[]; onWarning(warning: Warning): void };
type Reader = (options: LoadOptions) => LayeredConfig | Promise<LayeredConfig>;

/** What every command is given: its configuration, and a way to print. */
export class Context {
  readonly options: CommonOptions;
  readonly json: boolean;
  readonly warn: (warning: Warning) => void;
  /** Where `log` writes. */
  logTo: NodeJS.WriteStream = process.stdout;
  readonly #transports = new Map<string | undefined, Promise<Transport>>();
  readonly #warnOnce: (warning: Warning) => void;
  #logFile: number | undefined;

  /** A second process gives `warn`, to pass its warnings on. Those of the configuration are its parent's too. */
  constructor({ json = false, conf, name, network, settings }: CommonOptions, warn?: (warning: Warning) => void) {
    this.warn = warn ?? ((warning) => this.#write(process.stderr, formatProblem('warning', warning, json)));
    this.#warnOnce = warn ? () => {} : firstOfEach('message', this.warn);
    this.options = { json, conf, name, network, settings };
    this.json = json;
  }

  /** The file, the environment and the flags. */
  config(): LayeredConfig {
    return load(this.loadOptions());
  }

  /** For a command that loads the configuration itself, with `more` settings or to collect the warnings. */
  loadOptions(more: object = {}): LoadOptions {
    const { conf: file, name, settings } = this.options;
    const given = [...Object.entries(settings), ...Object.entries(more)].filter(([, value]) => value !== undefined);
    return { file, name, args: given.map(([key, value]) => `--${key}=${value}`), onWarning: this.#warnOnce };
  }

  /** Both networks. Rejects if either cannot run. */
  async stack(): Promise<Stack> {
    return createStack(this.config(), { onWarning: this.warn });
  }

  /** The one network that `--network` names, made once for each `msType`, which replaces its configured type. */
  transport(msType?: string): Promise<Transport> {
    const transport = this.#transports.get(msType) ?? this.openNetwork(this.options.network ?? 'public', msType);
    this.#transports.set(msType, transport);
    return transport;
  }

  /** The configuration for one network. Whoever types --ms-type means that one, even if the file gives it a type. */
  async networkConfig(network: NetworkName, msType?: string, options = this.loadOptions(), read: Reader = load) {
    const [key, { settings }] = [`ms_${network}_type`, this.options];
    const type = msType ?? settings[key] ?? settings.ms_type;
    try {
      return await read({ ...options, args: [...options.args, ...(type ? [`--${key}=${type}`] : [])] });
    } catch (error) {
      // A fault in what was typed is reported under its own name, and not again for our copy of it.
      await read({ ...options, onWarning() {} });
      throw error;
    }
  }

  async openNetwork(network: NetworkName, msType?: string): Promise<Transport> {
    const config = await this.networkConfig(network, msType);
    return openStackNetwork(configure(config, undefined, this.#warnOnce), network, this.warn);
  }

  /** Prints `data` as one line under `--json`, and else `text`, in which a peer's words must be escaped already. */
  print(data: unknown, text: string): void {
    process.stdout.write(`${this.json ? formatJson(data) : text}\n`);
  }

  /** As `print`, for the events of a service, which also go to the log file. */
  log(data: unknown, text: string): void {
    this.#write(this.logTo, this.json ? formatJson(data) : text);
  }

  /** Reports the failure of one connection of a service, which goes on. */
  warnOfPeer(peer: string, error: unknown): void {
    const warning = toWarning(error);
    this.warn({ ...warning, message: `${new Date().toISOString()} ${peer}: ${warning.message}` });
  }

  /** Logs the error that ends the command; `main` prints it. */
  logFailure(failure: Warning): void {
    this.#write(undefined, formatProblem('error', failure, this.json));
  }

  openLog(path: string): void {
    this.#logFile = openLogFile(path);
  }

  #write(stream: NodeJS.WriteStream | undefined, line: string): void {
    stream?.write(`${line}\n`);
    if (this.#logFile === undefined) return;
    try {
      writeSync(this.#logFile, `${line}\n`);
    } catch (error) {
      // A full disk is no reason to stop serving.
      this.#logFile = undefined;
      this.warn({ ...toWarning(error), hint: 'Nothing more goes to the log file. Make room for it, and restart.' });
    }
  }
}

/** Sets a command's action. What it throws is printed with its code and hint, and ends the process. */
export function action<Options>(
  command: Command,
  run: (context: Context, options: Options, ...operands: string[]) => unknown,
): void {
  command.action(
    async () => void (await run(new Context(command.optsWithGlobals()), command.opts() as Options, ...command.args)),
  );
}

/** Ends a command's help with examples: what each is for, and what to type. */
export function examples(command: Command, list: [purpose: string, commandLine: string][]): void {
  const entries = list.map(([purpose, commandLine]) => `  # ${purpose}\n  ${commandLine}`);
  command.addHelpText('after', `\nExamples:\n${entries.join('\n\n')}`);
}

/** Adds the options of every command. Keeps the settings among `args` for its context, and gives back the rest. */
export function addCommonOptions(command: Command, args: string[]): string[] {
  for (const each of command.commands) each.configureHelp({ showGlobalOptions: true });
  command
    .addHelpText('afterAll', '\nEvery setting is a flag too, such as --ms-type async+rdma, and beats the file.')
    .optionsGroup('Options of every command:')
    .option('-c, --conf <file>', 'a ceph.conf or JSON file')
    .option('-n, --name <type.id>', 'whose sections of the file to read, such as osd.3')
    .option('--json', 'print JSON, one value to a line')
    .enablePositionalOptions(false);
  const { settings, rest } = splitSettingFlags(command, args, settingKinds());
  command.setOptionValue('settings', settings);
  return rest;
}
