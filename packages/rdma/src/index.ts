import type { Backend } from '@verbline/core/backend/backend';
import { withSchema } from '@verbline/core/backend/setting';
import type { SchemaOf } from '@verbline/core/backend/spec-schema';
import { createRdmaBackend } from './backend.js';
import type { rdmaSpecs } from './settings.js';

/** `async+rdma`: InfiniBand and RoCE, set up over TCP or by rdma-cm. */
export const rdma: Backend<SchemaOf<typeof rdmaSpecs>> = withSchema(createRdmaBackend());
