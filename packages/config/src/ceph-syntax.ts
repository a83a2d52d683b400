// Ceph's parser is stricter than ours, and one line that it cannot parse makes it refuse the whole file.
import type { ConfigFile } from './config-file.js';

/** Its message begins with the file and the line. */
export interface Diagnostic {
  message: string;
  remedy: string;
}

type Reason = [cause: string, remedy: string];

const COMMENT = /^[ \t]*[#;]/;
const BLANK = /^[ \t]*$/;
const SAVE_AS_UTF8 = 'Save the file as UTF-8 without a byte-order mark.';
const NO_LAST_NEWLINE: Reason = ['there is no newline at the end of the file', 'End the last line with one.'];

/** Every line for which Ceph 16 refuses a file, or aborts while reading it. No message quotes the line. */
export function cephRefusals({ path, source, errors }: ConfigFile): Diagnostic[] {
  const reasons = new Map<number, Reason>();
  const add = (line: number, reason: Reason | undefined): unknown =>
    reason && !reasons.has(line) && reasons.set(line, reason);
  if (source.encoding !== 'utf-8') add(1, ['it is in UTF-16', SAVE_AS_UTF8]);
  if (source.hasByteOrderMark)
    add(1, ["it begins with a byte-order mark, at which Debian's build aborts", SAVE_AS_UTF8]);

  const lines = source.text.split(/\r\n|\r|\n/);
  const isOneAssignment = lines.slice(1).every((line) => BLANK.test(line) || COMMENT.test(line));
  let inSection = false;
  for (let index = 0; index < lines.length; index++) {
    const number = index + 1;
    const parts = [lines[index] as string];
    while (isContinued(parts.at(-1) as string) && index + 1 < lines.length) parts.push(lines[++index] as string);
    const statement = parts.join('\n');
    const isHeader = statement.trimStart().startsWith('[');
    if (statement.includes('\ufffd')) add(number, ['this line is not UTF-8', SAVE_AS_UTF8]);
    if (statement === '' || COMMENT.test(statement)) continue;
    if (!inSection && !isHeader && !(number === 1 && isOneAssignment && !BLANK.test(statement))) {
      add(number, aboveFirstHeader(statement));
    }
    inSection ||= isHeader || !BLANK.test(statement);
    if (!BLANK.test(statement)) add(number, isHeader ? inHeader(statement) : inAssignment(statement));
    if (index === lines.length - 1) add(number, NO_LAST_NEWLINE);
  }
  for (const { line, message } of errors) add(line, [message, 'Correct the line, or remove it.']);
  return [...reasons]
    .sort(([one], [other]) => one - other)
    .map(([line, [cause, remedy]]) => ({
      message: `${path}:${line}: Ceph refuses the whole file, because ${cause}`,
      remedy,
    }));
}

/** Whether a line ends in a backslash that is neither escaped nor in a comment. */
function isContinued(line: string): boolean {
  return /^[^#;]*\\$/.test(withoutEscapes(line));
}

function withoutEscapes(text: string): string {
  return text.replace(/\\[^\n]/g, (pair) => (pair.charCodeAt(1) > 127 ? pair : '__'));
}

function aboveFirstHeader(statement: string): Reason {
  return BLANK.test(statement)
    ? ['a line of blanks stands above the first section header', 'Remove the blanks.']
    : ['a key stands above the first section header', 'Put [global] above it.'];
}

function inHeader(statement: string): Reason | undefined {
  if (!statement.startsWith('[')) return ['a section header is indented', 'Remove the blanks before the [.'];
  const [header = ''] = withoutEscapes(statement).split(/[#;]/, 1);
  if (!header.includes(']')) return ['a section header holds # or ;, or has no ]', 'Write it as [name].'];
  return unusualCharacter(header);
}

function inAssignment(statement: string): Reason | undefined {
  const text = withoutEscapes(statement);
  const [, key = '', value = ''] = /^([^=#;]*)=?[ \t]*(.*)$/s.exec(text) ?? [];
  if (key.includes('[')) return ['a key holds a [', 'Remove the bracket.'];
  if (!text.startsWith(`${key}=`)) return unusualCharacter(key) ?? withoutValue(statement);
  const [, quoted, after = ''] = /^(?:"([^"]*)"|'[^']*')(.*)$/s.exec(value) ?? [];
  const inQuotes = quoted ?? /^'([^']*)'/.exec(value)?.[1];
  if (inQuotes?.includes('\n')) return ['a quoted value is continued on the next line', 'Remove the quotes.'];
  if (inQuotes !== undefined && /[#;]/.test(inQuotes)) {
    return ['a quoted value holds # or ; with no backslash before it', 'Write \\# or \\;.'];
  }
  return unusualCharacter(key + (inQuotes === undefined ? value : after).split(/[#;]/, 1)[0]);
}

function withoutValue(statement: string): Reason {
  if (statement.trim() === '' || statement === '\x1a') return ['a line holds a control character', 'Remove it.'];
  return ['a line has no "key = value"', 'If it continues the line above, remove the blanks after the backslash.'];
}

function unusualCharacter(text: string): Reason | undefined {
  const [character] = /[^\p{ASCII}]/u.exec(text) ?? [];
  if (character === undefined) return undefined;
  const code = `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
  const cause = `the character ${code} stands outside quotes and comments, at which Debian's Ceph 16 aborts`;
  return [cause, 'Retype it in ASCII, or put the value in plain double quotes.'];
}
