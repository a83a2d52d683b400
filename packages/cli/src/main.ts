import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { commandTable } from './command-table.js';

const { version } = createRequire(import.meta.url)('../../../package.json') as { version: string };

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
    const { reportFailure } = await import('./report.js');
    await reportFailure(error, args);
  }
}

async function dispatch([name = '', ...rest]: string[]): Promise<void> {
  const program = new Command('verbline')
    .description('Moves bytes over TCP, InfiniBand/RoCE or iWARP, chosen by ms_type.')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText('after', "\nRun 'verbline COMMAND --help' for a command's options and examples.");
  let args = name ? [name, ...rest] : [];
  for (const [each, [summary, load]] of commandTable) {
    const command = program.command(each).summary(summary);
    if (each !== (name === 'help' ? rest[0] : name)) continue;
    const [{ define }, { addCommonOptions, takeSettings }] = await Promise.all([load(), import('./context.js')]);
    define(command);
    addCommonOptions(command);
    if (each === name) args = [name, ...takeSettings(command, rest)];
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

/** `verbline ... | head` is no failure. */
function leaveOnBrokenPipe(error: NodeJS.ErrnoException): void {
  if (error.code === 'EPIPE') process.exit();
  process.stderr.write(`verbline: cannot write the output: ${error.message}\n`);
  process.exit(1);
}
