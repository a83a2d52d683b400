import t from 'tap';
import { rdmaSetups } from '../lab/devices.js';
import { testObserving } from './observing.js';

for (const setup of rdmaSetups) testObserving(t, setup);
