import type { Backend } from '@verbline/core';
import { nativeProvider, type verbsSettings } from '@verbline/verbs';
import { createIwarpBackend } from './backend.js';

/** `async+iwarp`: iWARP, set up by rdma-cm. */
export const iwarp: Backend<typeof verbsSettings> = createIwarpBackend(nativeProvider());
