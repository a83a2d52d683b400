import t from 'tap';
import { rdmaSetups } from '../lab/devices.js';
import { testHttp } from './suite.js';

for (const setup of rdmaSetups.filter(({ settings }) => !settings.ms_async_rdma_cm)) testHttp(t, setup);
