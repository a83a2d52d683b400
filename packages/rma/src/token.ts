// A token is a prefix, and in base64url: the secret, the owner's addresses as JSON, and a checksum of both.
import { createHash } from 'node:crypto';
import { type TransportAddress, VerblineError } from '@verbline/core';
import { SECRET_BYTES } from '@verbline/core/backend/one-sided';
import { invalidSecretArgument } from '@verbline/core/util/arguments';

const PREFIX = 'vbr2.';
const CHECKSUM_BYTES = 4;
const MAX_LENGTH = 16_384;

export interface Token {
  secret: Buffer;
  /** For each of the owner's hosts, what its listener has. */
  paths: TransportAddress[][];
  /** Whether shared memory serves it without its owner. */
  isMappable: boolean;
}

function checksum(bytes: Buffer): Buffer {
  return createHash('sha256').update(bytes).digest().subarray(0, CHECKSUM_BYTES);
}

function seal(body: Buffer): string {
  return PREFIX + Buffer.concat([body, checksum(body)]).toString('base64url');
}

export function encodeToken({ secret, paths, isMappable }: Token): string {
  const rows = paths.map((addresses) => addresses.map(({ type, host, port }) => [type, host, port]));
  return seal(Buffer.concat([secret, Buffer.from(JSON.stringify([+isMappable, ...rows]))]));
}

/** White space is ignored, since files and terminals add it. */
export function decodeToken(given: string): Token {
  if (typeof given !== 'string') throw invalidSecretArgument('token', "the string in a region's token", given);
  if (given.length > MAX_LENGTH) throw damaged(`it is longer than ${MAX_LENGTH} characters`);
  const text = given.replace(/\s/g, '');
  if (!text.startsWith(PREFIX)) throw damaged(text === '' ? 'it is empty' : `it does not begin with "${PREFIX}"`);
  const body = Buffer.from(text.slice(PREFIX.length), 'base64url').subarray(0, -CHECKSUM_BYTES);
  if (seal(body) !== text) throw damaged('it was cut short or changed');
  try {
    const [mappable, ...rows]: [number, ...[string, string, number][][]] = JSON.parse(
      body.toString('utf8', SECRET_BYTES),
    );
    const paths = rows.map((addresses) => addresses.map(([type, host, port]) => ({ type, host, port })));
    return { secret: body.subarray(0, SECRET_BYTES), paths, isMappable: mappable === 1 };
  } catch {
    throw damaged('it holds no addresses');
  }
}

function damaged(why: string): VerblineError {
  const hint = "Pass the whole of the owner's region.token, with no quotes around it.";
  return new VerblineError('ERR_VERBLINE_BAD_TOKEN', `This is not a region's token: ${why}`, { hint });
}
