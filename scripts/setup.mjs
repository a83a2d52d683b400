// npm run setup [-- STEP...]
import { exitOnSignals } from './lib/processes.mjs';
import { setUp, steps } from './lib/setup-steps.mjs';
import { Unavailable } from './lib/system-packages.mjs';

const defaults = ['build', 'addon', 'qemu'];
const usage = `Usage: npm run setup [-- STEP...]

${Object.entries(steps)
  .map(([name, { purpose }]) => `  ${name.padEnd(14)}${purpose}`)
  .join('\n')}

The default is: ${defaults.join(' ')}. Debian's packages are installed only when this runs as root.`;

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(steps, name));
if (unknown === '--help' || unknown === '-h') {
  console.log(usage);
} else if (unknown !== undefined) {
  console.error(`There is no step "${unknown}".\n\n${usage}`);
  process.exitCode = 2;
} else {
  exitOnSignals();
  for (const name of asked.length > 0 ? asked : defaults) {
    try {
      await setUp(name);
    } catch (error) {
      // TCP does without the optional defaults, but a step that was asked for by name has to happen.
      const optional = error instanceof Unavailable && asked.length === 0;
      console.error(`${optional ? 'Skipped' : 'Could not set up'} ${steps[name].purpose}: ${error.message}`);
      if (!optional) process.exit(1);
    }
  }
}
