import type { Backend } from '@verbline/core';
import { type SchemaOf, withSchema } from '@verbline/core/schema';
import { createRdmaBackend } from './backend.js';
import type { rdmaSpecs } from './settings.js';

/** `async+rdma`: InfiniBand and RoCE, set up over TCP or by rdma-cm. */
export const rdma: Backend<SchemaOf<typeof rdmaSpecs>> = withSchema(createRdmaBackend());
