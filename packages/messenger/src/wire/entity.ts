import { invalidArgument } from '@verbline/core/internal';
import { protocolError } from '../errors.js';
import type { Decoder, Encoder } from './encoding.js';

export const ENTITY_TYPES = { mon: 1, mds: 2, osd: 4, client: 8, mgr: 16, auth: 32 } as const;

export type EntityType = keyof typeof ENTITY_TYPES;

/** `osd.3` is type `osd` and id `3`. */
export interface EntityName {
  type: EntityType;
  id: string;
}

/** What Ceph 16.2 supports. The bits select encodings of messages, so they mean nothing to the messenger itself. */
export const SUPPORTED_FEATURES = 0x3f01cfbdfffdffffn;
/** MSG_ADDR2, which every msgr2 peer must have. */
export const REQUIRED_FEATURES = 1n << 59n;

const ID = /^[!-~]{1,255}$/;
export const entityTypeNames = Object.keys(ENTITY_TYPES) as EntityType[];

export function entityTypeOf(code: number): EntityType {
  const type = entityTypeNames.find((name) => ENTITY_TYPES[name] === code);
  if (!type) throw protocolError(`the unknown entity type ${code}`);
  return type;
}

export function parseEntityName(text: unknown): EntityName {
  const [, type = '', id = ''] = (typeof text === 'string' && /^([a-z]+)\.(.*)$/.exec(text)) || [];
  if (Object.hasOwn(ENTITY_TYPES, type) && ID.test(id)) return { type: type as EntityType, id };
  throw invalidArgument('name', `TYPE.ID such as 'osd.3', with a type out of ${entityTypeNames.join(', ')}`, text);
}

export function formatEntityName({ type, id }: EntityName): string {
  return `${type}.${id}`;
}

/** The number in a name, or -1. */
export function gidOf({ id }: EntityName): bigint {
  return /^\d{1,18}$/.test(id) ? BigInt(id) : -1n;
}

export function encodeEntityName(encoder: Encoder, { type, id }: EntityName): Encoder {
  return encoder.u32(ENTITY_TYPES[type]).string(id);
}

export function decodeEntityName(decoder: Decoder): EntityName {
  const name = { type: entityTypeOf(decoder.u32()), id: decoder.string() };
  if (!ID.test(name.id)) throw protocolError('an entity name that is not 1 to 255 printable characters');
  return name;
}
