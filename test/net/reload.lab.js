import t from 'tap';
import { rxe, usuallyOn } from '../lab/devices.js';
import { testReload } from './reload.js';

for (const setup of usuallyOn(rxe)) await testReload(t, setup);
