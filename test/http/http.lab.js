import t from 'tap';
import { rxe, usuallyOn } from '../lab/devices.js';
import { testHttp } from './suite.js';

for (const setup of usuallyOn(rxe)) testHttp(t, setup);
