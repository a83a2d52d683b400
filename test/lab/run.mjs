// The lab's command line: npm run lab -- [OPTION...] COMMAND...
import { StringDecoder } from 'node:string_decoder';
import { parseArgs } from 'node:util';
import { Unavailable } from '../../scripts/lib/system-packages.mjs';
import { GuestFailure, runInGuest } from './guest.mjs';

const usage = `Usage: npm run lab -- [OPTION...] COMMAND...

Runs COMMAND in the current folder, in a Linux guest that has two software RDMA devices:
  rxe0  RoCE v2  192.0.2.1     on roce0
  siw0  iWARP    198.51.100.1  on iw0
The guest sees this machine's files, and can neither change them nor reach a network.

  --uml          User-Mode Linux in place of QEMU: one CPU, native speed, slow system calls
  --pair         two QEMU guests wired together; each runs COMMAND with LAB_HOST=1 or 2,
                 which is the last byte of its addresses
  --capture DIR  with --pair, leave their packets in DIR/roce0.pcap and DIR/iw0.pcap
  --user         run as an ordinary user under ulimit -l 8192, not as root
  --emulate      do without KVM (or LAB_EMULATE=1)
  --seconds N    end the guest after N seconds (or LAB_SECONDS; default 600)
  --memory SIZE  the guest's memory (or LAB_MEMORY; default 4G)

Exits with COMMAND's status, or with 125 if the lab itself failed.`;

const options = {
  uml: { type: 'boolean' },
  pair: { type: 'boolean' },
  capture: { type: 'string' },
  user: { type: 'boolean' },
  emulate: { type: 'boolean' },
  seconds: { type: 'string', default: process.env.LAB_SECONDS ?? '600' },
  memory: { type: 'string', default: process.env.LAB_MEMORY ?? '4G' },
  help: { type: 'boolean', short: 'h' },
};

function fail(message) {
  console.error(`lab: ${message}`);
  process.exit(125);
}

/** Our options end where the command begins; its own options are left alone. */
function parseCommandLine(args) {
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const start = tokens.find(({ kind }) => kind === 'positional')?.index ?? args.length;
  try {
    return { ...parseArgs({ args: args.slice(0, start), options }).values, command: args.slice(start) };
  } catch (error) {
    return fail(`${error.message}; see --help`);
  }
}

/** Marks each line of a pair's output with the guest that wrote it. */
function labelledOutput() {
  const sources = new Map();
  const write = (bytes, stream, host) => {
    const key = `${stream}${host}`;
    if (!sources.has(key)) sources.set(key, { stream, host, decoder: new StringDecoder(), rest: '' });
    const source = sources.get(key);
    const lines = (source.rest + source.decoder.write(bytes)).split('\n');
    source.rest = lines.pop();
    process[stream].write(lines.map((line) => `${host}| ${line}\n`).join(''));
  };
  const flush = () => {
    for (const { stream, host, rest } of sources.values()) if (rest) write(Buffer.from('\n'), stream, host);
  };
  return { write, flush };
}

const { command, uml, pair, capture, user, emulate, seconds, memory, help } = parseCommandLine(process.argv.slice(2));
if (help) {
  console.log(usage);
  process.exit(0);
}
if (command.length === 0) fail(`no command was given\n\n${usage}`);
if (uml && pair) fail('a pair is always two QEMU guests; drop --uml or --pair');
if (capture && !pair) fail('--capture records the wire between two guests; add --pair');
if (!(seconds > 0 && seconds <= 2e6)) fail(`--seconds takes a number from 1 to 2000000, not "${seconds}"`);
if (!/^[1-9]\d*[MG]$/.test(memory)) fail(`--memory takes a size such as 512M or 4G, not "${memory}"`);

const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => interruption.abort());
process.stdout.on('error', () => interruption.abort());
const labelled = pair ? labelledOutput() : undefined;
try {
  process.exitCode = await runInGuest(command, {
    mode: (uml && 'uml') || (pair && 'pair') || 'qemu',
    accelerator: emulate ? 'tcg' : undefined,
    // npm runs scripts in the package's root, wherever it was called from.
    cwd: process.env.npm_lifecycle_event === 'lab' ? process.env.INIT_CWD : undefined,
    seconds: Number(seconds),
    signal: interruption.signal,
    onOutput: labelled?.write,
    capture,
    user,
    memory,
  }).finally(labelled?.flush);
} catch (error) {
  if (!(error instanceof Unavailable || error instanceof GuestFailure || interruption.signal.aborted)) throw error;
  console.error(`lab: ${error.message}`);
  process.exitCode = 125;
}
