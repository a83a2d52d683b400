// For sibling packages: the part of core that loads zod.
export { type SchemaOf, schemaOf, setting, withSchema } from './backend/setting.js';
