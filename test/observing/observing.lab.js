import t from 'tap';
import { rdmaSetups, withRead } from '../scenarios/harness/scenario.js';
import { testObserving } from './observing.js';

for (const setup of rdmaSetups) testObserving(t, withRead(setup));
