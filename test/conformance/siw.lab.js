import { iwarp } from 'verbline/iwarp';
import { ipv6AddressOf, RDMA_ALLOWANCE, runSuite } from './run-suite.js';

const options = {
  host: '198.51.100.1',
  ipv6Host: ipv6AddressOf('iw0'),
  module: import.meta.resolve('verbline/iwarp'),
  allowance: RDMA_ALLOWANCE,
};
runSuite(iwarp, options, { label: 'siw' });
