import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { pages, root } from './blocks.js';

const read = (page) => readFileSync(join(root, page), 'utf8').replace(/^ *```[\s\S]*?```$/gm, '');
const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
const linksOf = (page) =>
  [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(([, path, anchor]) => ({
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));
const isBroken = ({ target, anchor }) =>
  !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));

for (const page of [...pages(), 'CHANGELOG.md', 'CONTRIBUTING.md']) t.same(linksOf(page).filter(isBroken), [], page);

const { files } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const isPacked = ({ target }) =>
  ['README.md', 'LICENSE', ...files].some((entry) => `${target}/`.startsWith(`${entry}/`));
t.same(
  [...pages(), 'CHANGELOG.md', 'CONTRIBUTING.md'].flatMap(linksOf).filter((link) => !isPacked(link)),
  [],
  'every link also holds in the tarball',
);

const listed = linksOf('README.md').map(({ target }) => target);
t.same(
  pages().filter((page) => !listed.includes(page)),
  ['README.md'],
  'the README lists every other page',
);
