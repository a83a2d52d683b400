// The real addon at a card's pace, where races show that the lab's slow devices hide.
import { rdma } from 'verbline/rdma';
import { RDMA_ALLOWANCE, runSuite } from './run-suite.js';

const options = { module: import.meta.resolve('verbline/rdma'), allowance: RDMA_ALLOWANCE };
runSuite(rdma, options, { label: 'bypass' });
