// What Node's streams cost by themselves: two Duplexes in one process that hand each chunk over, with no copy.
import { Duplex } from 'node:stream';
import { openStreams, serveStreams } from './streams.mjs';

class End extends Duplex {
  bytesWritten = 0;
  /** @type {End} */
  other;

  _read() {}

  _write(chunk, _encoding, done) {
    this.bytesWritten += chunk.length;
    this.other.push(chunk);
    done();
  }

  _final(done) {
    this.other.push(null);
    done();
  }
}

async function connect(onConnection) {
  const [near, far] = [new End({ allowHalfOpen: false }), new End({ allowHalfOpen: false })];
  [near.other, far.other] = [far, near];
  onConnection(far);
  return near;
}

export const serve = () => undefined;
export const open = async (_target, _address, work) =>
  openStreams(connect, await serveStreams(async (service) => service), work, false);
