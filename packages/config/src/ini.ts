import { normalizeKey } from './keys.js';

export interface IniEntry {
  /** As `normalizeSection` gives it. Keys above the first header belong to `global`. */
  section: string;
  /** As `normalizeKey` gives it. */
  key: string;
  value: string;
  line: number;
  /** What Ceph does with this line, if its spelling makes that something else. Completes "Ceph ...". */
  notAsCeph?: string;
}

/** Its message never quotes the line, which may hold a secret. */
export interface IniDiagnostic {
  line: number;
  message: string;
}

export interface IniFile {
  entries: IniEntry[];
  errors: IniDiagnostic[];
}

const CLOSING_QUOTES = new Map(Object.entries({ '"': '"', "'": "'", '“': '”', '‘': '’' }));

/** The type is in lower case. An id keeps its case, as in Ceph, unless the type was in capitals too. */
export function normalizeSection(name: string): string {
  const trimmed = name.trim();
  return /^[^.]*[A-Z]/.test(trimmed) ? trimmed.toLowerCase() : trimmed;
}

/** Reads the syntax of ceph.conf and of keyrings. */
export function parseIni(text: string): IniFile {
  return new IniReader(text).read();
}

class IniReader {
  readonly #lines: string[];
  readonly #file: IniFile = { entries: [], errors: [] };
  #next = 0;
  /** Where the statement being read begins. */
  #line = 0;
  #header: string | undefined;

  constructor(text: string) {
    // Some DOS tools end a file with Ctrl-Z.
    this.#lines = (text.endsWith('\x1a') ? text.slice(0, -1) : text).split(/\r\n|\r|\n/);
  }

  read(): IniFile {
    while (this.#next < this.#lines.length) {
      const statement = (this.#lines[this.#next++] as string).trimStart();
      this.#line = this.#next;
      if (statement === '' || statement[0] === '#' || statement[0] === ';') continue;
      if (statement[0] === '[') this.#readHeader(statement);
      else this.#readAssignment(statement);
    }
    return this.#file;
  }

  #readHeader(statement: string): void {
    const [, name, rest = ''] = /^\[([^\]]*)\](.*)$/s.exec(statement) ?? [];
    if (!name?.trim() || !/^\s*([#;]|$)/.test(rest)) this.#fail('a section header must be [name], alone on its line');
    this.#header = name ?? '';
  }

  #readAssignment(statement: string): void {
    const end = statement.search(/[=#;]/);
    if (end < 1 || statement[end] !== '=') {
      this.#fail('expected "key = value", a [section] or a comment');
      return;
    }
    const spelling = statement.slice(0, end);
    const key = normalizeKey(spelling);
    const written = statement.slice(end + 1).trimStart();
    const value = this.#readValue(written);
    if (value === undefined) return;
    const header = this.#header ?? 'global';
    const entry: IniEntry = { section: normalizeSection(header), key, value, line: this.#line };
    if (entry.section !== header) entry.notAsCeph = `ignores ${key}, whose section is not spelt [${entry.section}]`;
    else if (spelling.match(/[^ \t]+/g)?.join('_') !== key)
      entry.notAsCeph = `ignores this line, whose key is not spelt ${key}`;
    else if (/^[“‘]/.test(written)) entry.notAsCeph = `takes the curly quotes as part of ${key}`;
    this.#file.entries.push(entry);
  }

  #readValue(start: string): string | undefined {
    const closingQuote = CLOSING_QUOTES.get(start.charAt(0));
    let [rest, at, value] = [start, closingQuote ? 1 : 0, ''];
    while (at < rest.length) {
      const character = rest[at++] as string;
      if (character === '\\' && this.#continues(rest, at)) {
        [rest, at] = [this.#lines[this.#next++] ?? '', 0];
        continue;
      }
      if (character === closingQuote) {
        if (/^\s*([#;]|$)/.test(rest.slice(at))) return value.trim();
        return this.#fail('text follows the closing quote; quote the whole value or none of it');
      }
      if (closingQuote === undefined && (character === '#' || character === ';')) break;
      value += character === '\\' ? rest[at++] : character;
    }
    return closingQuote === undefined ? value.trim() : this.#fail('the quote is not closed');
  }

  /** Blanks after the backslash cannot be seen, so they are forgiven where the next line is no statement by itself. */
  #continues(line: string, afterBackslash: number): boolean {
    if (afterBackslash === line.length) return true;
    const blanksToEnd = /\s+$/y;
    blanksToEnd.lastIndex = afterBackslash;
    return blanksToEnd.test(line) && !/=|^\s*($|[#;]|\[[^:]*$)/.test(this.#lines[this.#next] ?? '');
  }

  #fail(message: string): undefined {
    this.#file.errors.push({ line: this.#line, message });
  }
}
