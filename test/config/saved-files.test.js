import { readFileSync } from 'node:fs';
import t from 'tap';
import { failure, fixture, load, save } from './support.js';

const EXPECTED = {
  'split-networks.conf': {
    public_network: '192.0.2.0/24',
    cluster_network: '198.51.100.0/24',
    ms_type: 'async+posix',
    ms_bind_port_min: 6800,
    ms_bind_port_max: 6900,
    ms_cluster_type: 'async+rdma',
    ms_async_rdma_type: 'iwarp',
    ms_async_rdma_cm: true,
    ms_async_rdma_device_name: 'siw0',
    ms_async_rdma_polling_us: 0,
    ms_async_rdma_buffer_size: 65536,
  },
  'three-node-rdma.conf': {
    mon_host: '192.0.2.15,192.0.2.16,192.0.2.17',
    ms_type: 'async+rdma',
    ms_async_rdma_device_name: 'mlx4_0',
  },
};

const BOM = '\ufeff';
const keys = (change) => (text) => text.replace(/^(\s*)([\w ]+?)(?= ?=)/gm, (_, indent, key) => indent + change(key));
const values = (change) => (text) => text.replace(/(= ?)(\S+)/g, (_, equals, value) => equals + change(value));
const utf16 = (text) => Buffer.from(text, 'utf16le');

const FORMS = {
  clean: (text) => text,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  CR: (text) => text.replaceAll('\n', '\r'),
  'CRLF converted twice': (text) => text.replaceAll('\n', '\r\r\n'),
  'byte-order mark': (text) => BOM + text,
  'UTF-16 from Notepad': (text) => utf16(BOM + text.replaceAll('\n', '\r\n')),
  'UTF-16 big-endian': (text) => utf16(BOM + text).swap16(),
  'UTF-16 with no mark': utf16,
  'UTF-16 big-endian with no mark': (text) => utf16(text).swap16(),
  'Latin-1 in a comment': (text) => Buffer.from(`# ma\u00eetre\n${text}`, 'latin1'),
  'no final newline': (text) => text.trimEnd(),
  'Ctrl-Z at the end': (text) => `${text}\x1a`,
  indented: (text) => text.replace(/^/gm, '  \t'),
  'trailing blanks': (text) => text.replaceAll('\n', ' \t\n'),
  'no-break spaces from a web page': (text) => text.replaceAll(' ', '\u00a0'),
  'keys in capitals': keys((key) => key.toUpperCase()),
  'keys with dashes': keys((key) => key.replace(/[ _]/g, '-')),
  'keys with several blanks': keys((key) => key.replace(/[ _]/g, ' \t ')),
  'sections in capitals, with blanks': (text) =>
    text.replace(/\[(.*)\]/g, (_, name) => `[ ${name.toUpperCase()} ] ; x`),
  'no [global]': (text) => text.replace('[global]', ''),
  'words in capitals': (text) => text.replace(/async\+\w+|= iwarp|true/g, (word) => word.toUpperCase()),
  'blanks around the plus': (text) => text.replaceAll('+', ' + '),
  'double quotes': values((value) => `"${value}"`),
  'single quotes': values((value) => `'${value}'`),
  'curly quotes': values((value) => `\u201c${value}\u201d`),
  continued: values((value) => `\\\n    ${value}`),
  'continued, with a blank after the backslash': values((value) => `\\ \n    ${value}`),
  yes: (text) => text.replace('true', 'yes').replace('false', 'No').replace('64K', '64k'),
  on: (text) => text.replace('true', 'On').replace('false', 'off').replace('64K', '64 KiB'),
};

for (const [name, expected] of Object.entries(EXPECTED)) {
  t.test(name, async (t) => {
    const text = readFileSync(fixture(name), 'utf8');
    const warned = name === 'split-networks.conf' ? ['VERBLINE_NO_EFFECT'] : [];
    for (const [form, change] of Object.entries(FORMS)) {
      const { settings, warnings } = await load(change(text));
      t.strictSame([settings, warnings.map(({ code }) => code)], [expected, warned], form);
    }
  });
}

t.test('what cannot be read one way alone is an error', async (t) => {
  for (const line of ['ms_type: async+rdma', '[osd', '[osd] ms_type = async', '= 1', 'keyfile = "a" b']) {
    t.match(
      await failure(load(`[global]\n${line}\n`)),
      { code: 'ERR_VERBLINE_CONFIG', message: /ceph.conf:2: / },
      line,
    );
  }
});

t.test('a file that was left empty gives a warning', async (t) => {
  t.match((await load('')).warnings, [{ code: 'VERBLINE_EMPTY_FILE', message: /ceph.conf sets nothing/ }]);
  await t.rejects(load('', { file: save('\n', 'a.json') }), { message: /the file is empty/ }, 'JSON cannot be empty');
});

t.test('an error in JSON names its own line, also where the parser gives no position', async (t) => {
  const around = (fault) => `{\n  "ms_type": "async",\n  "osd": {\n${fault}\n  },\n  "ms_bind_ipv6": true\n}\n`;
  for (const fault of ['"a_b": yes', '"a_b": \'x\'', '// note', '"a_b": "x', '"a_b": [1,]', '"a_b" 1']) {
    await t.rejects(load(around(fault)), { message: /:4: not valid JSON/ }, fault);
  }
  await t.rejects(load('{\n"a_b": 1,\n"c_d": 2\n\n'), { message: /:3: not valid JSON/ }, 'a file that was cut');
});
