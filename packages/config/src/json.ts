import { normalizeSection, type ParsedFile } from './ini.js';
import { normalizeKey } from './keys.js';

const MAX_DEPTH = 32;

/** Reads an object of settings, in which a member that is itself an object is a section. */
export function parseJson(text: string): ParsedFile<unknown> {
  const invalid = (line: number, message: string) => ({ entries: [], errors: [{ line, message }] });
  if (text.trim() === '') return invalid(1, 'the file is empty, where a JSON object of settings is expected');
  // The parser's own message may quote the text, and so a secret.
  if (faultIn(text)) return invalid(faultyLine(text), 'not valid JSON (look for a comment, or a stray comma or quote)');
  const root = JSON.parse(text);
  if (!isObject(root)) return invalid(1, 'expected a JSON object of settings');

  // The line of each member, two levels deep.
  const lines = new Map<string, { line: number; inner: Map<string, number> }>();
  let [line, depth, name, inner] = [1, 0, '', new Map<string, number>()];
  for (const [token] of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]:\n]/g)) {
    if (token === '\n') line++;
    else if (token === '{' || token === '[') depth++;
    else if (token === '}' || token === ']') depth--;
    else if (token !== ':') name = JSON.parse(token);
    else if (depth === 2) inner.set(name, line);
    else if (depth === 1) {
      inner = new Map();
      lines.set(name, { line, inner });
    }
    if (depth > MAX_DEPTH) return invalid(line, `values are nested deeper than the limit of ${MAX_DEPTH}`);
  }
  const entries = [...lines].flatMap(([name, { line, inner }]) => {
    const value = root[name];
    if (!isObject(value) || name.includes('_')) return [{ section: 'global', key: normalizeKey(name), value, line }];
    const section = normalizeSection(name);
    return [...inner].map(([key, line]) => ({ section, key: normalizeKey(key), value: value[key], line }));
  });
  return { entries, errors: [] };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function faultIn(text: string): 'unfinished' | 'wrong' | undefined {
  try {
    return void JSON.parse(text);
  } catch (error) {
    const atEnd = new RegExp(`^Unexpected end of JSON|at position ${text.length}\\b`);
    return atEnd.test((error as Error).message) ? 'unfinished' : 'wrong';
  }
}

/** The parser often gives no position, so this finds the fewest lines that are wrong already. */
function faultyLine(text: string): number {
  const lines = text.trimEnd().split('\n');
  let [low, high] = [1, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (faultIn(`${lines.slice(0, middle).join('\n')}\n`) === 'wrong') high = middle;
    else low = middle + 1;
  }
  return low;
}
