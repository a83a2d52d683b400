// A post that failed is taken for a success, and hours later the peer finds a gap in the stream.
import t from 'tap';
import {
  alterDevices,
  closed,
  connectedPair,
  failureOf,
  KiB,
  MiB,
  oneForEachDevice,
  readPattern,
  scenario,
  serve,
  transportFor,
  writePattern,
} from './harness/scenario.js';

// With a send queue shorter than verbline believes, the driver itself refuses a chain part of the way along.
// rxe's library then returns an error, and siw's may return 0.
scenario(
  t,
  'a post that the driver refuses in mid-chain fails the connection, and leaves no gap',
  async (t, setup) => {
    let forNext;
    alterDevices((device) => {
      const create = device.createQueuePair.bind(device);
      device.createQueuePair = (options, ceiling) => {
        const qp = create({ ...options, ...forNext }, ceiling);
        forNext = undefined;
        return qp;
      };
    });
    t.teardown(() => alterDevices());
    const transport = await transportFor(t, setup, { ms_async_rdma_buffer_size: 4 * KiB });
    const listener = await serve(transport, setup.host);
    for (const sendDepth of [2, 4, 7]) {
      // The dialer's queue pair is made first.
      forNext = { sendDepth };
      const [writer, reader] = await connectedPair(transport, listener);
      const writing = failureOf(writePattern(writer, 16 * MiB, 512 * KiB).then(() => writer.end()));
      const [outcome, error] = await Promise.all([readPattern(reader), closed(writer.resume()), writing]);
      t.match(error, { cause: { code: 'ENOMEM' } }, `at depth ${sendDepth}: ${error?.message}`);
      t.match(outcome, { intact: true, ended: false, code: 'ECONNRESET' }, `after ${outcome.bytes} bytes`);
    }
  },
  oneForEachDevice,
);
