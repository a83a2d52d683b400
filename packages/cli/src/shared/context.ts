import { writeSync } from 'node:fs';
import type { Config } from '@verbline/config';
import type { LayeredConfig, NetworkName } from '@verbline/config/internal';
import type { Transport, Warning } from '@verbline/core';
import { type ConfigOptions, createStack, loadConfig, type Stack } from '@verbline/stack';
import { configure, openLogFile, openStackNetwork, settingKinds } from '@verbline/stack/internal';
import type { Command } from 'commander';
import { formatJson, formatProblem, toWarning } from './report.js';
import { splitSettingFlags, withSubcommands } from './setting-flags.js';

/** What every command is given: its configuration, and a way to print. */
export class Context {
  readonly json: boolean;
  /** From `-c`. */
  readonly file: string | undefined;
  /** From `--name`. */
  readonly name: string | undefined;
  /** From flags such as `--ms-type`. */
  readonly settings: Record<string, string>;
  /** Where `log` writes. */
  logTo: NodeJS.WriteStream = process.stdout;
  readonly #network: NetworkName;
  readonly #transports = new Map<string | undefined, Promise<Transport>>();
  readonly #warned = new Set<string>();
  #config: ReturnType<Context['config']> | undefined;
  #stack: Promise<Stack> | undefined;
  #logFile: number | undefined;

  constructor(command: Command) {
    const { json = false, conf, name, network, settings = {} } = command.optsWithGlobals();
    this.json = json;
    this.file = conf;
    this.name = name;
    this.settings = settings;
    this.#network = network === 'cluster' ? network : 'public';
  }

  /** The file, the environment and the flags, read once. */
  config(): ReturnType<typeof loadConfig<[]>> {
    this.#config ??= loadConfig(this.loadOptions());
    return this.#config;
  }

  /** As `config`, with other options. A fault in what was typed is reported alone, and not again for each copy of it. */
  async configWith(options: ConfigOptions<[]>): ReturnType<typeof loadConfig<[]>> {
    try {
      return await loadConfig({ ...this.loadOptions(), ...options });
    } catch (error) {
      await loadConfig({ ...this.loadOptions(), name: options.name ?? this.name, onWarning() {} });
      throw error;
    }
  }

  /** For a command that calls `loadConfig` itself, to add settings or to collect the warnings. */
  loadOptions(): { file?: string; name?: string; args: string[]; onWarning(warning: Warning): void } {
    return { file: this.file, name: this.name, args: toFlags(this.settings), onWarning: this.#warnOnce };
  }

  /** Both networks, made once. Rejects if either cannot run. */
  stack(): Promise<Stack> {
    this.#stack ??= this.config().then((config) => createStack(config, { onWarning: this.warn }));
    return this.#stack;
  }

  /** The one network that `--network` names, made once for each `msType`, which replaces its configured type. */
  transport(msType?: string): Promise<Transport> {
    const transport = this.#transports.get(msType) ?? this.openNetwork(this.#network, msType);
    this.#transports.set(msType, transport);
    return transport;
  }

  /** The configuration for one network. Whoever types --ms-type means that one, even if the file gives it a type. */
  async networkConfig(network: NetworkName, msType?: string): Promise<LayeredConfig> {
    const key = `ms_${network}_type`;
    const type = msType ?? this.settings[key] ?? this.settings.ms_type;
    return (await this.configWith({ args: toFlags({ ...this.settings, [key]: type }) })) as Config as LayeredConfig;
  }

  async openNetwork(network: NetworkName, msType?: string): Promise<Transport> {
    const config = await this.networkConfig(network, msType);
    return openStackNetwork(configure(config, undefined, this.#warnOnce), network, this.warn);
  }

  /** The flags that give another verbline process this configuration. */
  flags(): string[] {
    return toFlags({ conf: this.file, name: this.name, network: this.#network, ...this.settings });
  }

  /** Prints `data` as one line under `--json`, and else `text`, in which a peer's words must be escaped already. */
  print(data: unknown, text: string): void {
    process.stdout.write(`${this.json ? formatJson(data) : text}\n`);
  }

  /** As `print`, for the events of a service, which also go to the log file. */
  log(data: unknown, text: string): void {
    this.#write(this.logTo, this.json ? formatJson(data) : text);
  }

  readonly warn = (warning: Warning): void => {
    this.#write(process.stderr, formatProblem('warning', warning, this.json));
  };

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

  readonly #warnOnce = (warning: Warning): void => {
    if (!this.#warned.has(warning.message)) this.warn(warning);
    this.#warned.add(warning.message);
  };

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

function toFlags(values: Record<string, string | undefined>): string[] {
  return Object.entries(values).flatMap(([key, value]) => (value === undefined ? [] : [`--${key}=${value}`]));
}

/** Sets a command's action. What it throws is printed with its code and hint, and ends the process. */
export function action<Options>(
  command: Command,
  run: (context: Context, options: Options, ...operands: string[]) => unknown,
): void {
  command.action(async () => void (await run(new Context(command), command.opts() as Options, ...command.args)));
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
  const { settings, rest } = splitSettingFlags(command, args, settingKinds());
  command.setOptionValue('settings', settings);
  return rest;
}
