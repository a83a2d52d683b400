import { shm } from 'verbline/shm';
import { ipv6AddressOf, runSuite } from './run-suite.js';

runSuite(shm, {
  module: import.meta.resolve('verbline/shm'),
  ipv6Host: ipv6AddressOf('lo'),
  allowance: 4 * 1024 * 1024,
  thresholds: [4096, 32 * 1024, 256 * 1024],
});
