import t from 'tap';
import { sharedMemory } from '../cli/processes.js';
import { testReload } from './reload.js';

await testReload(t, sharedMemory);
