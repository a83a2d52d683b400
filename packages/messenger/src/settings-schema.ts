import { lazySchemaOf, type SchemaOf } from '@verbline/core/backend/spec-schema';
import { messengerSpecs } from './settings.js';

/** The settings of the messenger and of heartbeats, as a zod schema. */
export const messengerSettings: SchemaOf<typeof messengerSpecs> = lazySchemaOf(messengerSpecs);
