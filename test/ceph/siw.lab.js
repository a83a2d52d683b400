import t from 'tap';
import { siw } from '../lab/devices.js';
import { cephOnSiw } from './cluster.js';
import { testOnDevice } from './rdma.js';

await testOnDevice(t, { type: 'async+iwarp', host: siw.host, settings: cephOnSiw });
