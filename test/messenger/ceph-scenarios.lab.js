import t from 'tap';
import { rdmaSetups } from '../lab/devices.js';
import { runCephScenarios } from './ceph-scenarios.js';
import { inLab } from './fixture.js';

for (const setup of rdmaSetups.filter(({ settings }) => !settings.ms_async_rdma_cm)) {
  await runCephScenarios(t, { ...inLab(setup), scale: 0.1 });
}
