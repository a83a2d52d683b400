// npm run bypass -- COMMAND...
import { spawnSync } from 'node:child_process';
import { setUp } from '../../scripts/lib/setup-steps.mjs';
import { Unavailable } from '../../scripts/lib/system-packages.mjs';

const usage = `Usage: npm run bypass -- COMMAND...

Runs COMMAND on this machine with one InfiniBand device, bypass0, which stands in for a card's data path.
Use async+rdma on 127.0.0.1.

  BYPASS_WIRE_NS  the delay one way; default 1000
  BYPASS_QUIRK    inline-refused, inline-lowered or grh-required`;

const command = process.argv.slice(2);
if (command.length === 0 || command[0].startsWith('-')) {
  console.log(usage);
  process.exit(['-h', '--help'].includes(command[0]) ? 0 : 125);
}
try {
  const [program, ...args] = [...(await setUp('bypass')), ...command];
  // npm runs scripts in the package's root, wherever it was called from.
  const cwd = process.env.npm_lifecycle_event === 'bypass' ? process.env.INIT_CWD : undefined;
  process.exitCode = spawnSync(program, args, { cwd, stdio: 'inherit' }).status ?? 128;
} catch (error) {
  if (!(error instanceof Unavailable)) throw error;
  console.error(`bypass: ${error.message}`);
  process.exitCode = 125;
}
