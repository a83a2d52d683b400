import t from 'tap';
import { z } from 'zod';
import { parseMsType } from '../dist/backend/ms-type.js';
import { parseSettings } from '../dist/backend/parse-settings.js';
import { BackendRegistry } from '../dist/backend/registry.js';
import { formatAddress, parseAddress, setting } from '../dist/public.js';
import { escapeText } from '../dist/util/text.js';

t.test('ms_type', async (t) => {
  for (const text of [undefined, '', ' ', 'async', 'ASYNC + Posix']) t.same(parseMsType(text), ['async+posix']);
  t.same(parseMsType('async+rdma, async'), ['async+rdma', 'async+posix']);
  t.same(parseMsType('async+rdma,async+posix', 'iWARP'), ['async+iwarp', 'async+posix']);
  t.throws(() => parseMsType('async+rdma,'), { code: 'ERR_VERBLINE_MS_TYPE', message: /empty member/ });
  t.throws(() => parseMsType('async,async+posix'), { message: /async\+posix twice/ });
  t.throws(() => parseMsType(3), { name: 'TypeError' });
});

t.test('a name that no backend has says what to use', async (t) => {
  const backend = (name) => ({ name, settings: z.object({}), probe() {}, create() {} });
  const registry = new BackendRegistry(['async+posix', 'async+rdma', 'async+iwarp'].map(backend));
  const advice = {
    'async+rmda': /mean async\+rdma/,
    iwarp: /mean async\+iwarp/,
    simple: /async\+posix/,
    xio: /async\+rdma/,
    'async+dpdk': /no DPDK/,
  };
  for (const [name, hint] of Object.entries(advice)) {
    t.throws(() => registry.get(name), { code: 'ERR_VERBLINE_MS_TYPE', hint }, name);
  }
  t.throws(() => new BackendRegistry([backend('unix')]), { message: /async\+word/ });
  t.throws(() => new BackendRegistry([{ name: 'async+unix' }]), { message: /probe and create/ });
});

t.test('addresses', async (t) => {
  for (const text of ['192.0.2.1:6800', '[2001:db8::1]:0', 'node-1.example:65535']) {
    t.equal(formatAddress(parseAddress(text)), text);
  }
  for (const text of ['192.0.2.1', '2001:db8::1:80', '[name]:80', 'host:65536', ':80', 'a b:80']) {
    t.throws(() => parseAddress(text), { code: 'ERR_INVALID_ARG_VALUE' }, text);
  }
});

t.test('settings take text as people write it, and report every bad value at once', async (t) => {
  const schema = z.object({
    flag: setting.boolean({ default: true, description: '' }),
    size: setting.size({ default: 1, max: 2 ** 21, description: '' }),
    count: setting.integer({ default: undefined, description: '' }),
  });
  t.same(parseSettings(schema, {}), { flag: true, size: 1 });
  t.same(parseSettings(schema, { flag: 'Off', size: '1.5 MiB', count: '4K' }), {
    flag: false,
    size: 1572864,
    count: 4000,
  });
  t.throws(() => parseSettings(schema, { flag: 'maybe', size: '3M', count: 1.5 }), {
    code: 'ERR_VERBLINE_CONFIG',
    message: /^flag = 'maybe': must be true or false\nsize = '3M': .* to 2 MiB\ncount = 1.5: must be an integer/,
  });
});

t.test("a peer's text cannot move the cursor or forge a line", async (t) => {
  t.equal(escapeText('a\x1b[2J\nb\u202e\x9bé'), 'a\\x1b[2J\\x0ab\\u{202e}\\x9bé');
  t.equal(escapeText('abcdef', 3), 'abc...');
});
