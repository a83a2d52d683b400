import type { Backend } from '@verbline/core';
import { type SchemaOf, withSchema } from '@verbline/core/schema';
import type { verbsSpecs } from '@verbline/verbs';
import { createIwarpBackend } from './backend.js';

/** `async+iwarp`: iWARP, set up by rdma-cm. */
export const iwarp: Backend<SchemaOf<typeof verbsSpecs>> = withSchema(createIwarpBackend());
