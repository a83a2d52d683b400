import { normalizeKey } from './keys.js';

interface Entry<Value> {
  /** As `normalizeSection` gives it. Keys above the first header belong to `global`. */
  section: string;
  /** As `normalizeKey` gives it. */
  key: string;
  value: Value;
  line: number;
  /** What Ceph does with this line, if its spelling makes that something else. Completes "Ceph ...". */
  notAsCeph?: string;
}

export interface ParsedFile<Value> {
  entries: Entry<Value>[];
  /** No message quotes its line, which may hold a secret. */
  errors: { line: number; message: string }[];
}

/** Longer than any name that could read it. Every entry holds its section, so a longer one would multiply the cost. */
const MAX_SECTION_LENGTH = 512;
const BLANK_OR_COMMENT = /^\s*([#;]|$)/;
const CLOSING_QUOTES = new Map(Object.entries({ '"': '"', "'": "'", '“': '”', '‘': '’' }));

/** The type is in lower case. An id keeps its case, as in Ceph, unless the type was in capitals too. */
export function normalizeSection(name: string): string {
  const trimmed = name.trim().slice(0, MAX_SECTION_LENGTH);
  return /^[^.]*[A-Z]/.test(trimmed) ? trimmed.toLowerCase() : trimmed;
}

/** Reads the syntax of ceph.conf and of keyrings. */
export function parseIni(text: string): ParsedFile<string> {
  // Some DOS tools end a file with Ctrl-Z.
  const lines = (text.endsWith('\x1a') ? text.slice(0, -1) : text).split(/\r\n|\r|\n/);
  const file: ParsedFile<string> = { entries: [], errors: [] };
  let [next, line, header, section] = [0, 0, 'global', 'global'];
  const fail = (message: string): undefined => void file.errors.push({ line, message });

  /** Blanks after the backslash cannot be seen, so they are forgiven where the next line is no statement by itself. */
  const continues = (rest: string, afterBackslash: number): boolean => {
    if (afterBackslash === rest.length) return true;
    const blanksToEnd = Object.assign(/\s+$/y, { lastIndex: afterBackslash });
    return blanksToEnd.test(rest) && !/=|^\s*($|[#;]|\[[^:]*$)/.test(lines[next] ?? '');
  };

  const readValue = (start: string): string | undefined => {
    const closingQuote = CLOSING_QUOTES.get(start.charAt(0));
    let [rest, at, value] = [start, closingQuote ? 1 : 0, ''];
    while (at < rest.length) {
      const character = rest[at++] as string;
      if (character === '\\' && continues(rest, at)) [rest, at] = [lines[next++] ?? '', 0];
      else if (character === closingQuote) {
        if (BLANK_OR_COMMENT.test(rest.slice(at))) return value.trim();
        return fail('text follows the closing quote; quote the whole value or none of it');
      } else if (closingQuote === undefined && (character === '#' || character === ';')) break;
      else value += character === '\\' ? rest[at++] : character;
    }
    return closingQuote === undefined ? value.trim() : fail('the quote is not closed');
  };

  const readAssignment = (statement: string): undefined => {
    const [, spelling, written] = /^([^=#;]+)=\s*(.*)$/s.exec(statement) ?? [];
    if (spelling === undefined || written === undefined)
      return fail('expected "key = value", a [section] or a comment');
    const [key, value] = [normalizeKey(spelling), readValue(written)];
    if (value === undefined) return;
    const entry: Entry<string> = { section, key, value, line };
    if (section !== header) entry.notAsCeph = `ignores ${key}, whose section is not spelt [${section}]`;
    else if (spelling.match(/[^ \t]+/g)?.join('_') !== key)
      entry.notAsCeph = `ignores this line, whose key is not spelt ${key}`;
    else if (/^[“‘]/.test(written)) entry.notAsCeph = `takes the curly quotes as part of ${key}`;
    file.entries.push(entry);
  };

  while (next < lines.length) {
    const statement = (lines[next++] as string).trimStart();
    line = next;
    if (statement[0] === '[') {
      const [, name = '', rest = ''] = /^\[([^\]]*)\](.*)$/s.exec(statement) ?? [];
      if (!name.trim() || !BLANK_OR_COMMENT.test(rest)) fail('a section header must be [name], alone on its line');
      [header, section] = [name, normalizeSection(name)];
    } else if (!BLANK_OR_COMMENT.test(statement)) readAssignment(statement);
  }
  return file;
}
