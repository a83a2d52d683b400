import t from 'tap';
import { runCephScenarios } from './ceph-scenarios.js';
import { tcp } from './scene.js';

await runCephScenarios(t, tcp);
