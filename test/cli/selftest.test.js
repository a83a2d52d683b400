import t from 'tap';
import { redact } from '../../packages/cli/dist/commands/selftest/report.js';

t.test('the report keeps errors readable, and loses addresses and folders', async (t) => {
  for (const [text, expected] of [
    ['connect ETIMEDOUT 192.0.2.1:7480: no answer', 'connect ETIMEDOUT ADDRESS:7480: no answer'],
    ['from GID fe80::2:1 (mlx5_0 index 0) to [2001:db8::1]:7', 'from GID ADDRESS (mlx5_0 index 0) to [ADDRESS]:7'],
    ['to GID ::ffff:192.0.2.1', 'to GID ADDRESS'],
    ['at file:///home/someone/app/peer-main.js:3', 'at .../peer-main.js:3'],
    ['cannot open /dev/infiniband/uverbs0 at 12:30:01', 'cannot open /dev/infiniband/uverbs0 at 12:30:01'],
  ]) {
    t.equal(redact(text), expected);
  }
});
