import t from 'tap';
import { oneForEachDevice } from '../scenarios/harness/scenario.js';
import { testReload } from './reload.js';

for (const setup of oneForEachDevice) await testReload(t, setup);
