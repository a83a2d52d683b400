import type { Backend } from '@verbline/core';
import { type SchemaOf, withSchema } from '@verbline/core/schema';
import { posixBackend } from './backend.js';

/** `async+posix`: TCP on `node:net`. */
export const posix: Backend<SchemaOf<typeof posixBackend.specs>> = withSchema(posixBackend);
