// No message here quotes a file's contents or a setting's value, since either may be a secret.
import type { Config } from '@verbline/config';
import { parseIni, readTextFile } from '@verbline/config/internal';
import { errorCode, VerblineError } from '@verbline/core/util/errors';
import { escapeText } from '@verbline/core/util/text';
import { type CephxKey, decodeKey } from './cephx.js';

export interface Credential {
  key: CephxKey;
  /** Where it was found. */
  source: string;
}

const UNREADABLE = new Set(['ENOENT', 'EACCES', 'ENOTDIR']);

/** Throws for a key that is there but damaged. Where there is none it gives the error, since none may be needed. */
export function findKey(config: Config): Credential | Error {
  const [key, keyfile, keyring] = ['key', 'keyfile', 'keyring'].map((name) => String(config.get(name)));
  if (key) return credential(key, 'the setting `key`');
  if (keyfile) return credential(readTextFile(keyfile).text, `the keyfile ${keyfile}`);
  const misses: string[] = [];
  // Ceph keeps the keyring of these two kinds of daemon with their data.
  const [, type, id] = /^(osd|mds)\.(.*)$/.exec(config.name) ?? [];
  const isInDataFolder = type !== undefined && config.origin('keyring')?.layer === 'default';
  const own = isInDataFolder
    ? `${config.get(`${type}_data`) ?? `/var/lib/ceph/${type}/${config.cluster}-${id}`}/keyring,`
    : '';
  for (const path of `${own}${keyring}`.split(/[,;]/).map((each) => each.trim())) {
    if (path === '') continue;
    try {
      return keyIn(readTextFile(path).text, path, config.name);
    } catch (error) {
      if (!UNREADABLE.has(errorCode(error) ?? '')) throw error;
      misses.push(`\n${(error as Error).message}`);
    }
  }
  return noKey(`There is no keyring for ${config.name}${misses.join('')}`, config.name);
}

function keyIn(text: string, path: string, name: string): Credential | Error {
  const { entries, errors } = parseIni(text);
  const keys = entries.filter(({ key }) => key === 'key');
  const own = keys.findLast(({ section }) => section === name);
  if (own) return credential(own.value, `${path}:${own.line}`);
  if (errors[0]) throw unusable(`${path}:${errors[0].line} is not a keyring's line: ${errors[0].message}`);
  const others = escapeText(keys.map(({ section }) => section).join(', '));
  return noKey(`The keyring ${path} has no key for ${name}${others && `, only for ${others}`}`, name);
}

function credential(text: string, source: string): Credential {
  let key: CephxKey | number;
  try {
    key = decodeKey(Buffer.from(text.trim(), 'base64'));
  } catch {
    const forms = 'in base64, an aes key is 40 characters that begin with AQ, and an aes256k key 60 that begin with Ag';
    throw unusable(`The key in ${source} is not a cephx AES key: ${forms}`);
  }
  if (typeof key !== 'number') return { key, source };
  throw unusable(
    `The key in ${source} has type ${key}, which is neither aes nor aes256k`,
    'Give this user one of those.',
  );
}

function noKey(message: string, name: string): VerblineError {
  return unusable(
    message,
    `Set keyring to a readable file with what \`ceph auth get ${name}\` prints, or use another name.`,
  );
}

function unusable(message: string, hint = 'Copy it again, whole, from `ceph auth get`.'): VerblineError {
  return new VerblineError('ERR_VERBLINE_KEYRING', message, { hint });
}
