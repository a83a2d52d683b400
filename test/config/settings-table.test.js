import { readFileSync } from 'node:fs';
import t from 'tap';
import { currentPage, page } from './settings-table.js';

t.equal(
  readFileSync(page, 'utf8'),
  currentPage(),
  'the tables are current; `node test/config/settings-table.js` writes them',
);
