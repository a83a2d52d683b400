import { createMemoryBackend } from 'verbline/testing';
import { RDMA_ALLOWANCE, runSuite } from './run-suite.js';

const memory = createMemoryBackend();
runSuite(memory, { ipv6Host: '::1', allowance: RDMA_ALLOWANCE, stall: memory.stall }, { omit: /^processes:/ });
