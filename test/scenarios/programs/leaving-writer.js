// Writes to several readers, and goes in one way at one of its callbacks. It prints what had been called back by then.
import { writeSync } from 'node:fs';
import { createTransport } from 'verbline';
import { patternAt } from '../../traffic.js';

const { type, settings, readers, sizes, lastCallback, ending } = JSON.parse(process.argv[2]);
const transport = await createTransport(type, settings);
const connections = await Promise.all(readers.map((at) => transport.connect(at)));
const calledBack = connections.map(() => 0);

const endings = {
  destroy: () => connections.map((connection) => connection.destroy()),
  end: () => Promise.all(connections.map((each) => new Promise((done) => each.end(done)))).then(() => process.exit()),
  exit: () => process.exit(),
  exception: () => process.nextTick(() => null.fault),
  SIGTERM: () => process.kill(process.pid, 'SIGTERM'),
  SIGKILL: () => process.kill(process.pid, 'SIGKILL'),
  unref: () => connections.map((connection) => connection.unref()),
};

writeSync(1, 'connected\n');
process.stdin.resume().on('end', () => {
  let callbacks = 0;
  for (const [index, connection] of connections.entries()) {
    let offset = 0;
    for (const size of sizes[index]) {
      connection.write(patternAt(offset, size), (error) => {
        if (!error) calledBack[index] += size;
        if (++callbacks !== lastCallback) return;
        writeSync(1, `${JSON.stringify(calledBack)}\n`);
        endings[ending]();
      });
      offset += size;
    }
  }
});
