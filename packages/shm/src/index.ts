import { withSchema } from '@verbline/core/backend/setting';
import { shmBackend } from './backend.js';

/** `async+shm`: shared memory between processes of one host. */
export const shm = withSchema(shmBackend);
