import t from 'tap';
import { loopback, sharedMemory } from '../cli/processes.js';
import { testCluster } from './cluster.js';

await testCluster(t, loopback);
await testCluster(t, sharedMemory);
