import type { Backend } from '@verbline/core/backend/backend';
import { withSchema } from '@verbline/core/backend/setting';
import type { SchemaOf } from '@verbline/core/backend/spec-schema';
import type { verbsSpecs } from '@verbline/verbs';
import { createIwarpBackend } from './backend.js';

/** `async+iwarp`: iWARP, set up by rdma-cm. */
export const iwarp: Backend<SchemaOf<typeof verbsSpecs>> = withSchema(createIwarpBackend());
