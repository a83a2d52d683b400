// For sibling packages. Users cannot import this file, so it may change freely.
export { openMessenger } from './messenger.js';
export {
  AUTH_METHODS,
  type AuthClient,
  type AuthDone,
  type Authentication,
  type AuthOutcome,
  type AuthRefusal,
  type AuthRequest,
  type AuthServer,
  type AuthVerdict,
  CONNECTION_MODES,
} from './wire/auth.js';
export { Decoder, Encoder } from './wire/encoding.js';
export {
  decodeEntityName,
  ENTITY_TYPES,
  type EntityName,
  encodeEntityName,
  formatEntityName,
  parseEntityName,
  REQUIRED_FEATURES,
  SUPPORTED_FEATURES,
} from './wire/entity.js';
export {
  decodeAddress,
  decodeAddresses,
  type EntityAddress,
  encodeAddress,
  encodeAddresses,
} from './wire/entity-address.js';
