import t from 'tap';
import { rdmaSetups } from '../lab/devices.js';
import { testTraffic } from './traffic.js';

for (const setup of rdmaSetups.filter(({ settings }) => !settings.ms_async_rdma_cm)) testTraffic(t, setup);
