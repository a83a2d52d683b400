import { invalidArgument } from '@verbline/core/util/arguments';
import { protocolError } from '../errors.js';
import { convert, struct, text, u8, u32 } from './encoding.js';

export const ENTITY_TYPES = { mon: 1, mds: 2, osd: 4, client: 8, mgr: 16, auth: 32 } as const;

/** One of Ceph's types, or any other, which a Ceph daemon takes for `client`. */
export type EntityType = keyof typeof ENTITY_TYPES | (string & {});

/** What Ceph 16.2 supports. The bits select encodings of messages, so they mean nothing to the messenger itself. */
export const SUPPORTED_FEATURES = 0x3f01cfbdfffdffffn;
/** MSG_ADDR2, which every msgr2 peer must have. */
export const REQUIRED_FEATURES = 1n << 59n;

const TYPE = /^[\w-]{1,64}$/;
export const ENTITY_NAME = /^[\w-]{1,64}\.[!-~]{1,255}$/;
const CODES = new Map<string, number>(Object.entries(ENTITY_TYPES));

export function codeOfType(type: EntityType): number {
  return CODES.get(type) ?? ENTITY_TYPES.client;
}

function entityTypeOf(code: number): EntityType {
  for (const [type, known] of CODES) if (known === code) return type;
  throw protocolError(`the unknown entity type ${code}`);
}

export function checkEntityType(name: string, value: unknown): EntityType {
  if (typeof value === 'string' && TYPE.test(value)) return value;
  throw invalidArgument(name, "the part of a name before its dot, such as 'osd'", value);
}

export function checkEntityName(name: unknown): string {
  if (typeof name === 'string' && ENTITY_NAME.test(name)) return name;
  throw invalidArgument('name', "TYPE.ID in printable ASCII, such as 'osd.3' or 'cache.0'", name);
}

export function checkCephName(name: string): string {
  if (CODES.has(typeOf(checkEntityName(name)))) return name;
  throw invalidArgument('name', `TYPE.ID with a type out of ${[...CODES.keys()].join(', ')}`, name);
}

/** `osd.3` has type `osd` and id `3`. */
export const typeOf = (name: string): EntityType => name.slice(0, name.indexOf('.'));
export const idOf = (name: string): string => name.slice(name.indexOf('.') + 1);

/** The number in a name, or -1. */
export function gidOf(name: string): bigint {
  return /^\d{1,18}$/.test(idOf(name)) ? BigInt(idOf(name)) : -1n;
}

export const entityType = convert(u8, { to: codeOfType, from: entityTypeOf });
export const entityName = convert(struct({ code: u32, id: text }), {
  to: (name: string) => ({ code: codeOfType(typeOf(name)), id: idOf(name) }),
  from: ({ code, id }) => `${entityTypeOf(code)}.${id}`,
});
