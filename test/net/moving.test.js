import { execFileSync } from 'node:child_process';
import t from 'tap';
import { sharedMemory } from '../cli/processes.js';
import { testMoving } from './moving.js';

const limitFileSize = (bytes) => execFileSync('prlimit', ['--pid', `${process.pid}`, `--fsize=${bytes}:`]);

testMoving(t, sharedMemory, {
  // A ring is a file.
  unable: { ms_async_shm_ring_size: '256M' },
  disable(t) {
    const ignore = () => {};
    process.on('SIGXFSZ', ignore);
    limitFileSize(2 ** 28);
    t.teardown(() => limitFileSize('unlimited') && process.off('SIGXFSZ', ignore));
  },
});
