import { withSchema } from '@verbline/core/backend/setting';
import { createIwarpBackend } from './backend.js';

/** `async+iwarp`: iWARP, set up by rdma-cm. */
export const iwarp = withSchema(createIwarpBackend());
