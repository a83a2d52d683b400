import { Command, CommanderError } from 'commander';
import { version } from './shared/version.js';

interface CommandModule {
  /** Adds the description, options, examples and action. The options of every command are added afterwards. */
  define(command: Command): void;
}

/** Each command's summary and module. Only the module of the command that runs is loaded. */
export const commandTable = new Map<string, [summary: string, load: () => Promise<CommandModule>]>([
  ['devices', ['list RDMA devices, and the ms_type for each', () => import('./commands/devices/index.js')]],
  ['ping', ['time round trips to a server', () => import('./commands/ping/index.js')]],
  ['perf', ['measure latency and throughput', () => import('./commands/perf/index.js')]],
  ['fabric', ['test every pair of hosts, and name what is at fault', () => import('./commands/fabric/index.js')]],
  ['load', ['try the networks with a replicated block store', () => import('./commands/load/index.js')]],
  ['cat', ['join stdin and stdout to a connection, as netcat does', () => import('./commands/cat/index.js')]],
  ['proxy', ['listen on one ms_type and forward to another', () => import('./commands/proxy/index.js')]],
  ['counters', ["print or watch the RDMA ports' counters", () => import('./commands/counters/index.js')]],
  ['config', ['print the effective settings and their origins', () => import('./commands/config/index.js')]],
  ['doctor', ['check that the configured networks can work', () => import('./commands/doctor/index.js')]],
  ['selftest', ['try each RDMA device, and report on it', () => import('./commands/selftest/index.js')]],
  ['ceph', ["talk to a Ceph cluster's monitors", () => import('./commands/ceph/index.js')]],
]);

/** Runs one command line, and sets the exit status: 0 for success, 1 for a failure, 2 for a wrong command line. */
export async function main(args: string[]): Promise<void> {
  process.stdout.on('error', leaveOnBrokenPipe);
  // There is nowhere left to report it, and a server must go on.
  process.stderr.on('error', () => {});
  try {
    await dispatch(commandFirst(args));
  } catch (error) {
    if (error instanceof CommanderError && (error.exitCode === 0 || error.code === 'commander.help')) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    const { reportFailure } = await import('./shared/report.js');
    const name = args.find((word) => commandTable.has(word));
    await reportFailure(error, name, args.includes('--json'));
  }
}

async function dispatch([name = '', ...rest]: string[]): Promise<void> {
  const program = new Command('verbline')
    .description('Moves bytes over TCP, RDMA or shared memory, chosen by ms_type.')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText('after', "\nRun 'verbline COMMAND --help' for a command's options and examples.");
  let args = name ? [name, ...rest] : [];
  for (const [each, [summary, load]] of commandTable) {
    const command = program.command(each).summary(summary);
    if (each !== (name === 'help' ? rest[0] : name)) continue;
    const [{ define }, { addCommonOptions }] = await Promise.all([load(), import('./shared/context.js')]);
    define(command);
    args = [name, ...addCommonOptions(command, rest)];
  }
  await program.parseAsync(args, { from: 'user' });
}

/** Lets options come before the command's name, as Ceph's tools do. */
function commandFirst(args: string[]): string[] {
  if (!args[0]?.startsWith('-')) return args;
  const takesValue = /^(-c|-n|--conf|--name)$/;
  const at = args.findIndex((word, index) => commandTable.has(word) && !takesValue.test(args[index - 1] ?? ''));
  return at < 0 ? args : [args[at] as string, ...args.toSpliced(at, 1)];
}

/** `verbline ... | head` is no failure, unless the command has set a status for as long as it is unfinished. */
function leaveOnBrokenPipe(error: NodeJS.ErrnoException): void {
  if (error.code === 'EPIPE') process.exit();
  process.stderr.write(`verbline: cannot write the output: ${error.message}\n`);
  process.exit(1);
}
