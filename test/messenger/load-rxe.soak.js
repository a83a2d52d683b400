import t from 'tap';
import { rdmaSetups, rxe } from '../lab/devices.js';
import { soak } from './load.js';

await soak(
  t,
  rdmaSetups.find(({ device }) => device === rxe.device),
);
