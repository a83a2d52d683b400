import type { Backend } from '@verbline/core';
import { type SchemaOf, withSchema } from '@verbline/core/schema';
import { shmBackend } from './backend.js';
import type { shmSpecs } from './settings.js';

/** `async+shm`: shared memory between processes of one host. */
export const shm: Backend<SchemaOf<typeof shmSpecs>> = withSchema(shmBackend);
