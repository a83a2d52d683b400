// What each test suite is: which files, what they need, and where they run.
import { readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { isFull } from '../../test/lab/devices.js';
import { GuestFailure, runInGuest } from '../../test/lab/guest.mjs';
import { execute, root } from './processes.mjs';
import { setUp } from './setup-steps.mjs';

/**
 * @typedef {object} Job
 * @property {string} suite
 * @property {string} name
 * @property {string[]} needs Set-up steps without which it cannot run.
 * @property {string[]} [wants] Steps that it waits for, and does without if they are unavailable.
 * @property {number} [cores]
 * @property {boolean} [waits] It leaves its core idle for most of its time.
 * @property {number} seconds About how long it takes.
 * @property {boolean} [plain] Its exit status is its one result; it prints no TAP.
 * @property {() => Promise<{ status: number, output: string }[]>} run One result for each process or guest.
 */

// Each file is bounded here as a whole, so tap's own clock, which a slow guest would trip, is off.
const tapEnvironment = { TAP_TIMEOUT: '0', TAP_COLOR: '0' };
// With extra certificates every Node parses all of its own as it starts, which takes three times as long as the rest.
// Only the tests of installing reach a registry.
const hostEnvironment = (file) => ({
  ...tapEnvironment,
  ...(!file.startsWith('test/install/') && { NODE_EXTRA_CA_CERTS: undefined }),
});

/** The files that spend most of their time waiting for a timer: the kernel's, Ceph's or ours. */
const waiting = new RegExp(
  [
    'ceph/(failover|model|assertions)',
    'config/addressing',
    'conformance/model',
    'messenger/overload',
    'scenarios/(frozen-peer|misbehaving-peer|stalled-reader|unreachable-peer)',
  ].join('|'),
);

/** @returns {string[]} Paths from the root, with forward slashes. */
function filesUnder(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    if (['node_modules', 'dist', 'build'].includes(entry.name) || entry.name.startsWith('.')) return [];
    const path = folder ? `${folder}/${entry.name}` : entry.name;
    return entry.isDirectory() ? filesUnder(path) : [path];
  });
}

async function onHost(file, seconds, nodeFolder) {
  const env = { ...hostEnvironment(file), ...(nodeFolder && { PATH: `${nodeFolder}${delimiter}${process.env.PATH}` }) };
  // The examples use node:test, which newer releases report in another form.
  const args = file.startsWith('examples/') ? ['--test-reporter=tap', file] : [file];
  return [await execute([nodeFolder ? join(nodeFolder, 'node') : process.execPath, ...args], { env, seconds })];
}

async function inGuest(file, mode, seconds, env = {}, args = []) {
  const printed = mode === 'pair' ? [[], []] : [[]];
  const onOutput = (bytes, _stream, host) => printed[host - 1].push(bytes);
  const sharesCpu = waiting.test(file);
  const options = { mode, seconds, cwd: root, env: { ...tapEnvironment, ...env }, onOutput, sharesCpu };
  const status = await runInGuest([process.execPath, file, ...args], options).catch((error) => {
    if (!(error instanceof GuestFailure)) throw error;
    printed[0].push(Buffer.from(`\n${error.message}\n`));
    return 125;
  });
  return printed.map((chunks) => ({ status, output: Buffer.concat(chunks).toString() }));
}

const rdma = ['build', 'addon'];

/**
 * Unless VERBLINE_SCENARIOS=full, a suite that `repeats` another runs only those files, with those `args`, when the other
 * runs too. The files that it has `together` are one job.
 */
export const suites = {
  checks: { purpose: 'lint, types, and the direction of imports' },
  host: {
    purpose: '*.test.js on this machine',
    files: /\.test\.js$/,
    needs: ['build'],
    wants: ['addon', 'peers'],
    run: (file) => onHost(file, 300),
  },
  conformance: {
    purpose: 'test/conformance/*.lab.js under QEMU, with small sizes',
    files: /^test\/conformance\/.*\.lab\.js$/,
    // What QEMU adds is a second CPU, so these are the cases in which the two ends race.
    repeats: { suite: 'lab', files: /rxe\.lab/, args: ['^(closing|flow|processes)|an echo'] },
    needs: [...rdma, 'qemu'],
    run: (file, args) => inGuest(file, 'qemu', 900, { VERBLINE_CONFORMANCE: 'quick' }, args),
  },
  lab: {
    purpose: '*.lab.js under User-Mode Linux',
    files: /\.lab\.js$/,
    needs: [...rdma, 'peers', 'uml'],
    run: (file) => inGuest(file, 'uml', 900),
  },
  pair: {
    purpose: '*.pair.js in two QEMU guests',
    files: /\.pair\.js$/,
    needs: [...rdma, 'sanitized', 'peers', 'qemu'],
    cores: 2,
    // Two emulated guests take longer to start than most files to run. The last three take links down or replace devices.
    together: {
      files: [
        'test/lab/lab.pair.js',
        'test/scenarios/one-program.pair.js',
        'test/scenarios/misused-addon.pair.js',
        'test/scenarios/lost-link.pair.js',
        'test/messenger/failover.pair.js',
        'test/rma/hosts.pair.js',
      ],
      run: (files) => inGuest('test/lab/in-turn.js', 'pair', 1500, {}, files),
    },
    run: (file) => inGuest(file, 'pair', 900),
  },
  soak: {
    purpose: '*.soak.js under User-Mode Linux',
    files: /\.soak\.js$/,
    needs: [...rdma, 'peers', 'uml'],
    run: (file) => inGuest(file, 'uml', 1500),
  },
  system: {
    purpose: '*.system.js, which boot guests themselves: installing, the lab, the benchmark',
    files: /\.system\.js$/,
    needs: [...rdma, 'sanitized', 'peers', 'qemu', 'uml', 'newest-node'],
    run: (file) => onHost(file, 900),
  },
  bypass: {
    purpose: '*.bypass.js on the stand-in for a card',
    files: /\.bypass\.js$/,
    needs: [...rdma, 'bypass'],
    run: async (file) => [
      await execute([...(await setUp('bypass')), process.execPath, file], { env: hostEnvironment(file) }),
    ],
  },
  'newest-node': {
    purpose: '*.test.js on the newest long-term release of Node',
    files: /\.test\.js$/,
    // Node's streams, sockets and HTTP are what differs between its releases.
    repeats: {
      suite: 'host',
      files:
        /^test\/(conformance\/(posix|shm|memory)|http|net|examples|properties\/(stream|socket)|messenger\/(buffers|tls|streams))/,
    },
    needs: ['build', 'newest-node'],
    wants: ['addon', 'peers'],
    run: async (file) => onHost(file, 300, await setUp('newest-node')),
  },
  'newest-ceph': {
    purpose: 'test/ceph/ against the newest release of Ceph',
    // doctor follows Ceph 16, the model needs no Ceph, and Ceph 20's own `ceph ping` fails before it dials.
    files: /^test\/ceph\/(?!doctor|model|playing).*\.(test|lab)\.js$/,
    repeats: { suite: 'host', files: /\/(tcp|command-line|rxe-cm|assertions)\./ },
    needs: [...rdma, 'peers', 'uml', 'newest-ceph'],
    async run(file) {
      const programs = await setUp('newest-ceph');
      const env = { PATH: `${programs}${delimiter}${process.env.PATH}`, CEPH_PYTHON: join(programs, 'python3') };
      if (file.endsWith('.lab.js')) return inGuest(file, 'uml', 900, env);
      return [await execute([process.execPath, file], { env: { ...hostEnvironment(file), ...env }, seconds: 300 })];
    },
  },
};

/** Set-up steps that only some files need. */
const extraNeeds = [
  [/^test\/net\/databases/, 'databases'],
  [/^test\/ceph\//, 'ceph'],
  [/^test\/install\//, 'installers'],
  [/^test\/install\/from-tarball/, 'zig'],
];

const checks = {
  lint: ['node_modules/@biomejs/biome/bin/biome', 'check', '--error-on-warnings', '--colors=off', '.'],
  types: ['node_modules/typescript/bin/tsc', '--build'],
  imports: ['scripts/check-imports.mjs'],
};

/** Rough seconds on one core, by the first pattern that matches. They only order the queue. */
const durations = [
  [/fan-in|from-tarball/, 200],
  [/\.system\.js$|load-|slow-leak|^test\/conformance\/.*lab/, 90],
  [/\.(soak|pair)\.js$|hanging-exit|^test\/(ceph|http|net)\//, 50],
  [/\.lab\.js$|^test\/(conformance|properties|docs)\//, 20],
];

/**
 * @param {keyof typeof suites} suite
 * @param {string[]} chosen All the suites of this run.
 * @param {(name: string) => boolean} isWanted
 * @returns {Job[]}
 */
export function jobsOf(suite, chosen, isWanted) {
  if (suite === 'checks') {
    return Object.entries(checks)
      .filter(([name]) => isWanted(name))
      .map(([name, command]) => {
        const needs = name === 'types' ? ['build'] : ['dependencies'];
        const run = async () => [await execute([process.execPath, ...command])];
        return { suite, name, needs, seconds: 5, plain: true, run };
      });
  }
  const { files, repeats, together, needs, wants, cores, run } = suites[suite];
  const isRepeat = chosen.includes(repeats?.suite) && !isFull;
  const names = filesUnder('').filter(
    (name) => files.test(name) && isWanted(name) && (!isRepeat || repeats.files.test(name)),
  );
  const jobOf = (name, run) => {
    const extra = extraNeeds.filter(([pattern]) => pattern.test(name)).map(([, step]) => step);
    const seconds = durations.find(([pattern]) => pattern.test(name))?.[1] ?? 5;
    return { suite, name, needs: [...needs, ...extra], wants, cores, waits: waiting.test(name), seconds, run };
  };
  const joined = together && !isFull ? together.files.filter((name) => names.includes(name)) : [];
  return [
    ...(joined.length > 0 ? [jobOf(joined.join(' '), () => together.run(joined))] : []),
    ...names
      .filter((name) => !joined.includes(name))
      .map((name) => jobOf(name, () => run(name, isRepeat ? repeats.args : []))),
  ];
}
