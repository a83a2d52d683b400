// TCP between model hosts, for a wire with a virtual clock, on which no real socket could be waited for.
import { Duplex } from 'node:stream';
import { errno } from './errno.js';

/** What the two kernels hold of one direction. */
const KERNEL_BYTES = 300 * 1024;
const SEGMENT_BYTES = 40_000;

class ModelSocket extends Duplex {
  /** @type {ModelSocket} */
  peer;
  #unsent = [];
  #unread = [];
  #waitingWrite;
  #wantsData = false;
  #wireLane;
  #processLane;
  /** Once it is closed, a kernel answers any data with a reset, and drops what it has not sent. */
  #isClosed = false;
  #isReset = false;

  constructor(host, local, remote) {
    super({ allowHalfOpen: true });
    this.host = host;
    [this.localAddress, this.localPort, this.remoteAddress, this.remotePort] = [...local, ...remote];
    this.#wireLane = host.wire.scheduler.lane('hardware', () => host.tcpIsUp && this.peer.host.tcpIsUp);
    this.#processLane = host.wire.scheduler.lane('callback', () => host.isRunning);
    host.sockets.add(this);
  }

  ref = () => this;
  unref = () => this;
  setNoDelay = () => this;
  setKeepAlive = () => this;

  resetAndDestroy() {
    this.closeInKernel(true);
    return this.destroy();
  }

  closeInKernel(resets = this.#unread.some(Buffer.isBuffer)) {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#waitingWrite = undefined;
    this.host.sockets.delete(this);
    if (resets) this.#unsent.length = 0;
    this.#send(resets ? 'reset' : 'end');
  }

  _write(chunk, _encoding, callback) {
    if (this.#isClosed) return callback();
    if (this.#isReset) return callback(errno('EPIPE', 'write'));
    this.#waitingWrite = { chunk, callback };
    this.#takeWrite();
  }

  _read() {
    this.#wantsData = true;
    this.#processLane.push(() => this.#deliver());
  }

  _destroy(error, callback) {
    this.closeInKernel();
    callback(error);
  }

  #takeWrite() {
    const write = this.#waitingWrite;
    const held = () => [...this.#unsent, ...this.peer.#unread].reduce((sum, { length }) => sum + length, 0);
    while (write?.chunk.length > 0 && held() < KERNEL_BYTES) {
      this.#send(Buffer.from(write.chunk.subarray(0, SEGMENT_BYTES)));
      write.chunk = write.chunk.subarray(SEGMENT_BYTES);
    }
    if (write?.chunk.length !== 0) return;
    this.#waitingWrite = undefined;
    write.callback();
  }

  #send(item) {
    this.#unsent.push(item);
    this.#wireLane.push(() => this.#unsent.length > 0 && this.peer.#arrive(this.#unsent.shift()));
  }

  #arrive(item) {
    if (item === 'reset') [this.#isReset, this.#unsent] = [true, []];
    if (this.#isClosed) {
      if (!Buffer.isBuffer(item)) return;
      this.#unsent.length = 0;
      this.#send('reset');
      return;
    }
    this.#unread.push(item);
    this.#processLane.push(() => this.#deliver());
  }

  #deliver() {
    while (this.#wantsData && this.#unread.length > 0 && !this.#isClosed) {
      const item = this.#unread.shift();
      if (item === 'reset') this.destroy(errno('ECONNRESET', 'read'));
      else this.#wantsData = this.push(item === 'end' ? null : item);
    }
    if (this.#isReset && this.#waitingWrite) this.destroy(errno('EPIPE', 'write'));
    if (this.peer.#waitingWrite) this.peer.#processLane.push(() => this.peer.#takeWrite());
  }
}

/** The members of a `Provider` for TCP. @param {import('./host.js').Host} host */
export function tcpOf(host) {
  const { wire } = host;
  return {
    async listenTcp({ host: address, port: wanted }, _options, onSocket) {
      const port = wanted || wire.freshNumber() + 40_000;
      if (wire.tcpListeners.has(port)) throw errno('EADDRINUSE', 'listen');
      wire.tcpListeners.set(port, { host, onSocket });
      const family = address.includes(':') ? 'IPv6' : 'IPv4';
      return {
        address: { address, family, port },
        ref() {},
        unref() {},
        close: async () => wire.tcpListeners.delete(port),
      };
    },

    async dialTcp({ host: address, port, localAddress = host.addresses[0] }) {
      const listener = wire.tcpListeners.get(port);
      if (!listener?.host.alive) throw errno('ECONNREFUSED', 'connect');
      const ends = [
        [localAddress, wire.freshNumber() + 40_000],
        [address, port],
      ];
      const [near, far] = [new ModelSocket(host, ...ends), new ModelSocket(listener.host, ...ends.toReversed())];
      [near.peer, far.peer] = [far, near];
      wire.scheduler
        .lane('callback', () => host.tcpIsUp && listener.host.tcpIsUp && listener.host.isRunning)
        .push(() => (wire.tcpListeners.get(port) === listener ? listener.onSocket(far) : far.resetAndDestroy()));
      return near;
    },

    probeSocket: (socket) => (host.tcpIsUp && socket.peer.host.tcpIsUp ? 0 : Infinity),
  };
}
