import t from 'tap';
import { usualSetups } from '../lab/devices.js';
import { testCluster } from './cluster.js';

for (const setup of usualSetups) await testCluster(t, setup);
