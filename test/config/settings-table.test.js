import { readFileSync } from 'node:fs';
import t from 'tap';
import { messengerSettings } from '../../packages/messenger/dist/settings.js';
import { messengerKeys } from '../../packages/stack/dist/messenger-keys.js';
import { currentPage, page } from './settings-table.js';
import { failure, load } from './support.js';

t.equal(
  readFileSync(page, 'utf8'),
  currentPage(),
  'the tables are current; `node test/config/settings-table.js` writes them',
);

t.strictSame(
  Object.keys(messengerKeys.shape).sort(),
  Object.keys(messengerSettings.shape).sort(),
  "packages/stack/src/messenger-keys.ts names each of the messenger's settings",
);

t.test("the messenger's settings pass through, or are checked where its schema is given", async (t) => {
  const text = '[osd]\nms_max_message_size = 4M\n';
  t.hasStrict(await load(text), { settings: { ms_max_message_size: '4M' }, warnings: [] });
  t.equal((await load(text, { schemas: [messengerSettings] })).get('ms_max_message_size'), 4 * 2 ** 20);
  const error = await failure(load('[osd]\nms_max_backoff = 5m\n', { schemas: [messengerSettings] }));
  t.match(error.message, /:2: ms_max_backoff = '5m': must be a number/);
});
