import { withSchema } from '@verbline/core/backend/setting';
import { posixBackend } from './backend.js';

/** `async+posix`: TCP on `node:net`. */
export const posix = withSchema(posixBackend);
