import { closeSync, openSync, readSync } from 'node:fs';
import { errorCode, VerblineError } from '@verbline/core/util/errors';
import { escapeText } from '@verbline/core/util/text';

const MAX_BYTES = 1024 * 1024;

const REASONS = new Map([
  ['ENOENT', ['there is no such file', 'Check the path.']],
  ['EISDIR', ['it is a directory', 'Name the file in it.']],
  ['EACCES', ['this user may not read it', 'Give the user read access to the file and its directories.']],
]);

export interface TextFile {
  text: string;
  encoding: 'utf-8' | 'utf-16le' | 'utf-16be';
  hasByteOrderMark: boolean;
}

/** Reads UTF-8 or UTF-16, of at most 1 MiB. A file that cannot be read throws with the system's code. */
export function readTextFile(path: string): TextFile {
  const name = escapeText(path, 500);
  let bytes: Buffer;
  try {
    bytes = readStart(path);
  } catch (cause) {
    const code = errorCode(cause) ?? 'EIO';
    const [reason = code, hint = 'Check the path.'] = REASONS.get(code) ?? [];
    throw new VerblineError(code, `Cannot read ${name}: ${reason}`, { hint, cause });
  }
  const unusable = (fault: string) =>
    new VerblineError('ERR_VERBLINE_CONFIG', `${name} is ${fault}`, {
      hint: 'Check that this is the right file, in UTF-8.',
    });
  if (bytes.length > MAX_BYTES) throw unusable('larger than the limit of 1 MiB');
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding).decode(bytes);
  if (text.includes('\0')) throw unusable('not text in UTF-8 or UTF-16');
  return { text, encoding, hasByteOrderMark: bytes.toString('utf8', 0, 3) === '\ufeff' };
}

/** A pipe or a device has no size, and may have no end. */
function readStart(path: string): Buffer {
  const [file, bytes] = [openSync(path, 'r'), Buffer.allocUnsafe(MAX_BYTES + 1)];
  try {
    let length = 0;
    for (let count = 1; count > 0; length += count) count = readSync(file, bytes.subarray(length));
    return bytes.subarray(0, length);
  } finally {
    closeSync(file);
  }
}

/** UTF-16 begins with its byte-order mark, or with an ASCII character, one half of which is zero. */
function encodingOf([first, second]: Buffer): TextFile['encoding'] {
  if (first === 0xff || second === 0) return 'utf-16le';
  return first === 0xfe || first === 0 ? 'utf-16be' : 'utf-8';
}
