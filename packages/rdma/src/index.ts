import { withSchema } from '@verbline/core/backend/setting';
import { createRdmaBackend } from './backend.js';

/** `async+rdma`: InfiniBand and RoCE, set up over TCP or by rdma-cm. */
export const rdma = withSchema(createRdmaBackend());
