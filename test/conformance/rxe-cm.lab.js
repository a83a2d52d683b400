import { rdma } from 'verbline/rdma';
import { rxe } from '../lab/devices.js';
import { runInLab } from './run-in-lab.js';

runInLab(rdma, { ...rxe, label: 'rxe-cm', settings: { ms_async_rdma_cm: true } });
