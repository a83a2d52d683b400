import t from 'tap';
import { rdmaSetups } from '../lab/devices.js';
import { testCluster } from './cluster.js';

for (const setup of rdmaSetups) await testCluster(t, setup);
