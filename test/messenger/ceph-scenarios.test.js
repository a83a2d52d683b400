import t from 'tap';
import { runCephScenarios } from './ceph-scenarios.js';
import { tcp } from './fixture.js';

await runCephScenarios(t, tcp);
