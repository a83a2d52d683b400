import { invalidArgument } from '@verbline/core/util/arguments';
import { protocolError } from '../errors.js';
import type { Decoder, Encoder } from './encoding.js';

export const ENTITY_TYPES = { mon: 1, mds: 2, osd: 4, client: 8, mgr: 16, auth: 32 } as const;

/** One of Ceph's types, or any other, which a Ceph daemon takes for `client`. */
export type EntityType = keyof typeof ENTITY_TYPES | (string & {});

/** `osd.3` is type `osd` and id `3`. */
export interface EntityName {
  type: EntityType;
  id: string;
}

/** What Ceph 16.2 supports. The bits select encodings of messages, so they mean nothing to the messenger itself. */
export const SUPPORTED_FEATURES = 0x3f01cfbdfffdffffn;
/** MSG_ADDR2, which every msgr2 peer must have. */
export const REQUIRED_FEATURES = 1n << 59n;

const TYPE = /^[\w-]{1,64}$/;
const NAME = /^([\w-]{1,64})\.([!-~]{1,255})$/;
const CODES = new Map<string, number>(Object.entries(ENTITY_TYPES));

export function codeOfType(type: EntityType): number {
  return CODES.get(type) ?? ENTITY_TYPES.client;
}

export function entityTypeOf(code: number): EntityType {
  for (const [type, known] of CODES) if (known === code) return type;
  throw protocolError(`the unknown entity type ${code}`);
}

export function checkEntityType(name: string, value: unknown): EntityType {
  if (typeof value === 'string' && TYPE.test(value)) return value;
  throw invalidArgument(name, "the part of a name before its dot, such as 'osd'", value);
}

export function parseEntityName(text: unknown): EntityName {
  const [, type, id] = (typeof text === 'string' && NAME.exec(text)) || [];
  if (type && id) return { type, id };
  throw invalidArgument('name', "TYPE.ID in printable ASCII, such as 'osd.3' or 'cache.0'", text);
}

export function parseCephName(text: unknown): EntityName {
  const name = parseEntityName(text);
  if (CODES.has(name.type)) return name;
  throw invalidArgument('name', `TYPE.ID with a type out of ${[...CODES.keys()].join(', ')}`, text);
}

export function formatEntityName({ type, id }: EntityName): string {
  return `${type}.${id}`;
}

/** The number in a name, or -1. */
export function gidOf({ id }: EntityName): bigint {
  return /^\d{1,18}$/.test(id) ? BigInt(id) : -1n;
}

export function encodeEntityName(encoder: Encoder, { type, id }: EntityName): Encoder {
  return encoder.u32(codeOfType(type)).string(id);
}

export function decodeEntityName(decoder: Decoder): EntityName {
  return { type: entityTypeOf(decoder.u32()), id: decoder.string() };
}

export function isValidName(name: EntityName): boolean {
  return TYPE.test(name.type) && NAME.test(formatEntityName(name));
}
