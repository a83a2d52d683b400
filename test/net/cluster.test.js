import t from 'tap';
import { loopback } from '../cli/processes.js';
import { testCluster } from './cluster.js';

await testCluster(t, loopback);
