import { lazySchemaOf } from '@verbline/core/internal';
import type { SchemaOf } from '@verbline/core/schema';
import { messengerSpecs } from './settings.js';

/** The settings of the messenger and of heartbeats, as a zod schema. */
export const messengerSettings: SchemaOf<typeof messengerSpecs> = lazySchemaOf(messengerSpecs);
