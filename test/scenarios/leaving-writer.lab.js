import t from 'tap';
import { scenario, usualSetups } from './harness/scenario.js';
import { leavesAsOnTcp } from './leaving-writer.js';

scenario(t, 'a writer that goes in any way leaves its readers what TCP would', leavesAsOnTcp, usualSetups);
