// Debian's ceph-conf checks the reader. SEED and FILES choose other files, and more of them.
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import t from 'tap';
import { cephDifferences, cephRefusals, parseIni, readSources } from '../../packages/config/dist/internal.js';
import { load, save } from './support.js';

const seed = Number(process.env.SEED ?? 20);
const numRuns = Number(process.env.FILES ?? 60);
const skip = spawnSync('ceph-conf', ['--version']).error ? 'needs ceph-conf, from the package ceph-common' : false;

/** Undefined where Ceph refuses the file. */
function askCeph(text, name, key) {
  const args = ['-c', save(text), '--name', name, '--show-config-value', key];
  const { status, stdout } = spawnSync('ceph-conf', args, { encoding: 'utf8', env: { PATH: process.env.PATH } });
  return status === 0 ? stdout.replace(/\n$/, '') : undefined;
}

const pick = fc.constantFrom;
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''));
const blanks = pick('', ' ', '  ', '\t');
const rarely = (usual, odd) => fc.oneof({ weight: 6, arbitrary: usual }, odd);
const WORDS = ['eth0', 'a b', ',', '=', '[x]', '\\#', '\\;', '\\\\', '\\n', '\\"', "it's", '\\\n  ', '$', '$nope'];
const VARIABLES = ['$id', `\${name}`, '$type.', '$cluster-', '$host', '$num', '$ms_bind_port_min ', '$ms_tcp_nodelay/'];
const words = fc.array(pick(...WORDS, ...VARIABLES), { maxLength: 5 }).map((parts) => parts.join(''));

/** For each key, the values that both programs take, and those that only verbline takes. */
const VALUES = {
  public_network_interface: [words],
  ms_async_rdma_device_name: [words],
  ms_type: [pick('async+posix', 'async+rdma', 'async'), pick('ASYNC+RDMA', 'async+RDMA')],
  ms_tcp_nodelay: [pick('true', 'FALSE', 'False', '0', '1', '7', '-1'), pick('yes', 'no', 'Off')],
  ms_bind_port_min: [pick('1', '6800', '2K', '+5', '010'), pick('2k', '3 K')],
  ms_async_rdma_buffer_size: [pick('8192', '16K', '32Ki', '64KB', '16384B'), pick('16k', '32KiB', '8 K', '0.0625M')],
  ms_initial_backoff: [pick('0.5', '2', '1e-1', '.25', '3.')],
};
// Ceph's default is shown for a key that does not apply, and ours may differ; so [global] sets every key first.
const BASE = ['a', 'b', 'async+posix', 'true', '6800', '128K', '0.2'];
const preamble = `[global]\n${Object.keys(VALUES)
  .map((key, index) => `${key} = ${BASE[index]}\n`)
  .join('')}`;

function files(loose) {
  const maybe = (usual, odd) => (loose && odd ? rarely(usual, odd) : usual);
  const comment = pick('', '', ' # note', ';x = 1', ' # ends in \\');
  const assignment = pick(...Object.keys(VALUES)).chain((key) => {
    const spelling = maybe(
      pick('_', ' ', ' \t').map((gap) => key.replaceAll('_', gap)),
      pick(key.toUpperCase(), key.replaceAll('_', '-')),
    );
    const quoted = fc
      .tuple(pick('', '', '"'), maybe(...VALUES[key]))
      .map(([quote, text]) => (text.includes('\n') ? text : quote + text + quote));
    return joined(blanks, spelling, blanks, pick('='), blanks, quoted, blanks, comment, pick('\n'));
  });
  const header = maybe(pick('global', 'osd', 'osd.3', 'osd.30', 'client', 'mon'), pick('OSD', ' global '));
  const line = rarely(assignment, pick('\n', '  \n', '# comment\n', 'osd pool default size = 2\n'));
  const body = fc.array(line, { maxLength: 6 }).map((lines) => lines.join(''));
  const sections = fc.array(joined(pick('['), header, pick(']\n', '] ; x\n'), body), { minLength: 1, maxLength: 4 });
  return fc.tuple(sections, pick('\n', '\r\n')).map(([all, end]) => (preamble + all.join('')).replaceAll('\n', end));
}

const lineOf = ({ message }) => Number(/:(\d+): /.exec(message)[1]);

function aboutKey(note, text, key) {
  return parseIni(text).entries.some((entry) => entry.line === lineOf(note) && entry.key.endsWith(key));
}

async function compare(t, loose) {
  const counts = { agreed: 0, noted: 0, refused: 0 };
  for (const [text, name] of fc.sample(fc.tuple(files(loose), pick('osd.3', 'osd.3', 'client.admin')), {
    seed,
    numRuns,
  })) {
    const config = await load(text, { name });
    const notes = cephDifferences(config);
    for (const key of Object.keys(VALUES).filter((key) => config.origin(key).line > BASE.length + 1)) {
      const [theirs, ours] = [askCeph(text, name, key), config.get(key)];
      if (theirs === undefined) counts.refused++;
      else if (typeof ours === 'number' ? Number(theirs) === ours : theirs === String(ours)) counts.agreed++;
      // A text may differ through a metavariable that does.
      else if (loose && notes.some((note) => aboutKey(note, text, key) || VALUES[key][0] === words)) counts.noted++;
      else t.fail(`${key} differs for ${name}`, { seed, text, theirs, ours });
    }
    if (!loose && notes.length > 0) t.fail('a note on a line that Ceph reads alike', { seed, text, notes });
  }
  t.comment(JSON.stringify(counts));
  t.ok(counts.agreed > numRuns, 'values were compared');
  return counts;
}

t.test("in Ceph's own syntax, every value agrees", { skip }, async (t) => {
  t.equal((await compare(t, false)).refused, 0);
});

t.test('in looser syntax, every value that differs has a note for doctor', { skip }, async (t) => {
  t.ok((await compare(t, true)).noted > 0);
});

t.test('doctor says that Ceph refuses a file exactly when it does, and at which line', { skip }, async (t) => {
  const refusals = async (text) => cephRefusals((await readSources({ file: save(text), env: {} }, new Map())).file);
  const refused = [
    [2, '[global]\nkeyfile = a'],
    [1, ' [global]\nkeyfile = a\n'],
    [3, '[global]\nkeyfile = a\n\t[osd]\n'],
    [1, 'keyfile = a\n[osd]\n'],
    [2, '# top\n \n[osd]\n'],
    [2, '[osd]\nkeyfile = "a#"\n'],
    [2, '[osd]\nkeyfile = "a\\\nb"\n'],
    [3, '[osd]\nkeyfile = \\ \n a\n'],
    [2, '[osd]\nkeyfile = a\\\n'],
    [2, '[osd]\nkeyfile[0] = a\n'],
    [2, '[osd]\nkeyfile =\u00a0a\n'],
    [2, '[osd]\nkeyfile = “a”\n'],
    [2, '[osd]\n\x1a'],
    [1, '\ufeff[osd]\n'],
    [2, Buffer.from('[osd]\n# café\n', 'latin1')],
    [1, Buffer.from('\ufeff[osd]\nkeyfile = a\n', 'utf16le')],
  ];
  for (const [line, text] of refused) {
    t.strictSame((await refusals(text)).map(lineOf), [line], JSON.stringify(String(text)));
    t.equal(askCeph(text, 'osd.3', 'keyfile'), undefined);
  }
  const piece = pick(
    ...['[osd]', '[global]', 'keyfile = a', 'keyfile = "é"', "k = 'a'", '# é', '', '', ' ', '\t', '\\', '"', 'é', ';'],
  );
  const line = rarely(pick('[osd]', 'keyfile = a', ' # c', ''), joined(piece, piece));
  const texts = joined(
    rarely(pick('[global]\n'), pick('')),
    fc.array(joined(line, pick('\n')), { maxLength: 4 }).map((all) => all.join('')),
    rarely(pick(''), piece),
  );
  for (const text of fc.sample(texts, { seed, numRuns })) {
    t.equal((await refusals(text)).length > 0, askCeph(text, 'osd.3', 'keyfile') === undefined, JSON.stringify(text));
  }
});

t.test("none of Ceph's own ms_ options is called unknown", { skip }, async (t) => {
  const { stdout } = spawnSync('ceph-conf', ['-c', save('[global]\n'), '-D', '--format', 'json'], { encoding: 'utf8' });
  const options = Object.entries(JSON.parse(stdout)).filter(([key]) => /^(ms|public|cluster)_/.test(key));
  const config = await load(`[global]\n${options.map(([key, value]) => `${key} = ${value}\n`).join('')}`);
  t.ok(options.length > 70);
  t.strictSame(
    config.warnings.filter(({ code }) => code !== 'VERBLINE_NO_EFFECT'),
    [],
  );
  t.strictSame(cephDifferences(config), [], 'and its defaults are read alike');
});
