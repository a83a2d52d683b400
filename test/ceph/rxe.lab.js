import t from 'tap';
import { rxe } from '../lab/devices.js';
import { cephOnRxe } from './cluster.js';
import { testOnDevice } from './rdma.js';

await testOnDevice(t, { type: 'async+rdma', host: rxe.host, settings: cephOnRxe });
