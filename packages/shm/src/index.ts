import type { Backend } from '@verbline/core/backend/backend';
import { withSchema } from '@verbline/core/backend/setting';
import type { SchemaOf } from '@verbline/core/backend/spec-schema';
import { shmBackend } from './backend.js';
import type { shmSpecs } from './settings.js';

/** `async+shm`: shared memory between processes of one host. */
export const shm: Backend<SchemaOf<typeof shmSpecs>> = withSchema(shmBackend);
