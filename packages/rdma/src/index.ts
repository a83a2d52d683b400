import type { Backend } from '@verbline/core';
import { nativeProvider } from '@verbline/verbs';
import { createRdmaBackend } from './backend.js';
import type { rdmaSettings } from './settings.js';

/** `async+rdma`: InfiniBand and RoCE, set up over TCP or by rdma-cm. */
export const rdma: Backend<typeof rdmaSettings> = createRdmaBackend(nativeProvider());
