import t from 'tap';
import { leavesAsOnTcp } from '../scenarios/leaving-writer.js';

t.test('a writer that goes in any way leaves its readers what TCP would', (t) =>
  leavesAsOnTcp(t, { type: 'async+shm', settings: {}, host: '127.0.0.1' }),
);
