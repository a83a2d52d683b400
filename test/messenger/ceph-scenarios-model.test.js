import t from 'tap';
import { openBackend } from 'verbline/core';
import { modelBackend } from '../model/index.js';
import { runCephScenarios } from './ceph-scenarios.js';

for (const name of ['x722', 'connectx-roce']) {
  await runCephScenarios(t, { name, host: '127.0.0.1', scale: 0.1, open: () => openBackend(modelBackend(name)) });
}
