import t from 'tap';
import { createTransport } from 'verbline';
import { nativeProvider } from '../../packages/verbs/dist/index.js';
import { rdmaSetups } from '../lab/devices.js';
import { rdmaCases } from './rdma-cases.js';
import { testRegions } from './suite.js';

for (const { name, type, host, settings: common } of rdmaSetups) {
  const create = (settings) => createTransport(type, { ...common, ...settings }, { onWarning() {} });
  testRegions(t, { name, type, host, create, provider: nativeProvider() }, rdmaCases);
}
