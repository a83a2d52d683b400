import type { Backend } from '@verbline/core/backend/backend';
import { withSchema } from '@verbline/core/backend/setting';
import type { SchemaOf } from '@verbline/core/backend/spec-schema';
import { posixBackend } from './backend.js';

/** `async+posix`: TCP on `node:net`. */
export const posix: Backend<SchemaOf<typeof posixBackend.specs>> = withSchema(posixBackend);
