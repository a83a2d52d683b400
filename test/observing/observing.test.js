import t from 'tap';
import { loopback } from '../cli/processes.js';
import { testObserving } from './observing.js';

testObserving(t, loopback);
