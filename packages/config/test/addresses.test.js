import t from 'tap';
import { parseIni, parseMonHost } from '../dist/internal.js';

const brief = (text) =>
  parseMonHost(text)?.map((monitor) => monitor.map(({ protocol, host, port }) => `${protocol} ${host} ${port}`).join());

t.test('mon_host in all its forms', async (t) => {
  const forms = {
    '192.0.2.1': ['v2 192.0.2.1 3300,v1 192.0.2.1 6789'],
    '192.0.2.1:3300, 192.0.2.2:6789/0;mon-c.example:7000': [
      'v2 192.0.2.1 3300',
      'v1 192.0.2.2 6789',
      'v2 mon-c.example 7000,v1 mon-c.example 7000',
    ],
    'v2:192.0.2.1 v1:192.0.2.2 any:192.0.2.3:3300': ['v2 192.0.2.1 3300', 'v1 192.0.2.2 6789', 'v2 192.0.2.3 3300'],
    '[v2:192.0.2.1:3301/0,v1:192.0.2.1:6790/0],[v2:192.0.2.2:3300, v1:192.0.2.2:6789]': [
      'v2 192.0.2.1 3301,v1 192.0.2.1 6790',
      'v2 192.0.2.2 3300,v1 192.0.2.2 6789',
    ],
    '2001:db8::1 [2001:db8::2]:3300': ['v2 2001:db8::1 3300,v1 2001:db8::1 6789', 'v2 2001:db8::2 3300'],
    '[v2:[2001:db8::1]:3300,v1:[2001:db8::1]:6789] [2001:db8::2]': [
      'v2 2001:db8::1 3300,v1 2001:db8::1 6789',
      'v2 2001:db8::2 3300,v1 2001:db8::2 6789',
    ],
    '': [],
  };
  for (const [text, expected] of Object.entries(forms)) t.strictSame(brief(text), expected, text);
  for (const text of ['192.0.2.256', 'a:70000', '[v2:192.0.2.1', 'v3:192.0.2.1:1', '[]', 'a/b', '[a]:1']) {
    t.equal(parseMonHost(text), undefined, text);
  }
});

t.test('a keyring keeps the case of its ids', async (t) => {
  const { entries, errors } = parseIni('[client.Backup]\n\tkey = AQ+/x==\n\tcaps mon = "allow r"\n');
  t.strictSame(errors, []);
  t.strictSame(entries, [
    { section: 'client.Backup', key: 'key', value: 'AQ+/x==', line: 2 },
    { section: 'client.Backup', key: 'caps_mon', value: 'allow r', line: 3 },
  ]);
});
