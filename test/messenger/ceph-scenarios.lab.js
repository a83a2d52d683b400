import t from 'tap';
import { rxe, usuallyOn } from '../lab/devices.js';
import { runCephScenarios } from './ceph-scenarios.js';
import { inLab } from './fixture.js';

for (const setup of usuallyOn(rxe)) {
  await runCephScenarios(t, { ...inLab(setup), scale: 0.1 });
}
