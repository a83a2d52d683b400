import { rdma } from 'verbline/rdma';
import { ipv6AddressOf, RDMA_ALLOWANCE, runSuite } from './run-suite.js';

const options = {
  host: '192.0.2.1',
  ipv6Host: ipv6AddressOf('roce0'),
  module: import.meta.resolve('verbline/rdma'),
  allowance: RDMA_ALLOWANCE,
  settings: { ms_async_rdma_cm: true },
};
runSuite(rdma, options, { label: 'rxe-cm' });
