import { type IniDiagnostic, type IniEntry, normalizeSection } from './ini.js';
import { normalizeKey } from './keys.js';

export interface JsonFile {
  entries: (Omit<IniEntry, 'value'> & { value: unknown })[];
  errors: IniDiagnostic[];
}

/** Reads an object of settings, in which a member that is itself an object is a section. */
export function parseJson(text: string): JsonFile {
  const invalid = (line: number, message: string): JsonFile => ({ entries: [], errors: [{ line, message }] });
  let root: unknown;
  try {
    root = JSON.parse(text);
  } catch (error) {
    // The parser's own message may quote the text, and so a secret.
    const [, position] = /at position (\d+)/.exec((error as Error).message) ?? [];
    const line = position === undefined ? 1 : text.slice(0, Number(position)).split('\n').length;
    return invalid(line, 'not valid JSON (look for a comment, or a stray comma or quote)');
  }
  if (!isObject(root)) return invalid(1, 'expected a JSON object of settings');
  const lines = lineOfEachMember(text);
  const entry = (section: string, path: string[], value: unknown) => ({
    section: normalizeSection(section),
    key: normalizeKey(path.at(-1) as string),
    value,
    line: lines.get(JSON.stringify(path)) ?? 1,
  });
  const entries = Object.entries(root).flatMap(([name, member]) =>
    isObject(member) && !name.includes('_')
      ? Object.entries(member).map(([key, value]) => entry(name, [name, key], value))
      : [entry('global', [name], member)],
  );
  return { entries, errors: [] };
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** By each member's path as JSON, two levels deep. The text is known to be valid. */
function lineOfEachMember(text: string): Map<string, number> {
  const lines = new Map<string, number>();
  let [line, depth, lastString, outer] = [1, 0, '', ''];
  for (const [token] of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}:\n]/g)) {
    if (token === '\n') line++;
    else if (token === '{') depth++;
    else if (token === '}') depth--;
    else if (token !== ':') lastString = JSON.parse(token);
    else if (depth === 2) lines.set(JSON.stringify([outer, lastString]), line);
    else if (depth === 1) {
      outer = lastString;
      lines.set(JSON.stringify([outer]), line);
    }
  }
  return lines;
}
