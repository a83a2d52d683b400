import { rdma } from 'verbline/rdma';
import { isFull, rxe } from '../lab/devices.js';
import { runInLab } from './run-in-lab.js';

// Large transfers on this device are in rxe.lab.js, and dying peers under rdma-cm in siw.lab.js.
runInLab(rdma, { ...rxe, label: 'rxe-cm', settings: { ms_async_rdma_cm: true }, ...(!isFull && { quick: true }) });
