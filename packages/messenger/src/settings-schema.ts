import { lazySchemaOf } from '@verbline/core/internal';
import { messengerSpecs } from './settings.js';

/** The settings of the messenger and of heartbeats, as a zod schema. */
export const messengerSettings = lazySchemaOf(messengerSpecs);
