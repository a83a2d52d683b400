import t from 'tap';
import { rdmaSetups, siw } from '../lab/devices.js';
import { soak } from './load.js';

await soak(
  t,
  rdmaSetups.find(({ device }) => device === siw.device),
);
