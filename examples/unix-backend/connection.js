import { BaseConnection, VerblineError } from 'verbline/core';

const ALLOWANCE = 4 * 1024 * 1024;
const LINGER = 3000;
const HEADER = 4;

function header(length) {
  const bytes = Buffer.allocUnsafe(HEADER);
  bytes.writeUInt32BE(length);
  return bytes;
}

/**
 * A Unix socket differs from TCP in two ways. It buffers little, so this reads ahead. And it has no reset, so each write
 * goes with its length, a length of 0 is the end, and a socket that closes within a frame was reset.
 */
export class UnixConnection extends BaseConnection {
  #socket;
  #socketClosed;
  #partialHeader = Buffer.alloc(0);
  #leftInFrame = 0;
  #peerEnded = false;

  /** @param {import('node:net').Socket} socket @param {import('verbline/core').BaseConnectionOptions} options */
  constructor(socket, options) {
    super(options);
    this.#socket = socket;
    this.#socketClosed = new Promise((resolve) => socket.once('close', resolve));
    socket.on('data', (bytes) => this.#receive(bytes));
    socket.on('end', () => this.#peerGone()).on('error', (cause) => this.#peerGone(cause));
  }

  ref() {
    if (!this.destroyed) this.#socket.ref();
    return this;
  }

  unref() {
    this.#socket.unref();
    return this;
  }

  resetAndDestroy() {
    if (this.#socket.writable) this.#socket.write(header(0).subarray(1));
    this.#socket.destroy();
    return this.destroy();
  }

  _read() {
    this.#socket.resume();
  }

  _write(chunk, _encoding, callback) {
    this.countWritten(chunk.length);
    if (chunk.length === 0) return callback();
    this.#socket.cork();
    this.#socket.write(header(chunk.length));
    this.#socket.write(chunk, (cause) => callback(cause && this.#error('EPIPE', cause)));
    this.#socket.uncork();
  }

  _final(callback) {
    // As on TCP, ending a stream whose peer has gone is no error.
    this.#socket.end(header(0), () => callback());
  }

  _destroy(error, callback) {
    const socket = this.#socket;
    if (socket.destroyed || this.writableLength > 0) {
      // A write under way is called back as the socket closes, and our `close` must come after that.
      socket.destroy();
      void this.#socketClosed.then(() => callback(error));
      return;
    }
    // Lingers, so that the peer can still read what was written, and send its own end.
    if (!socket.writableEnded) socket.end(header(0));
    socket.resume().unref();
    setTimeout(() => socket.destroy(), LINGER).unref();
    callback(error);
  }

  /** @param {Buffer} bytes */
  #receive(bytes) {
    let rest = this.#partialHeader.length > 0 ? Buffer.concat([this.#partialHeader, bytes]) : bytes;
    while (!this.#peerEnded && rest.length >= (this.#leftInFrame > 0 ? 1 : HEADER)) {
      if (this.#leftInFrame === 0) {
        this.#leftInFrame = rest.readUInt32BE();
        this.#peerEnded = this.#leftInFrame === 0;
        rest = rest.subarray(HEADER);
        if (this.#peerEnded) this.push(null);
      } else if (this.destroyed) {
        this.#socket.destroy();
        return;
      } else {
        const data = rest.subarray(0, this.#leftInFrame);
        this.#leftInFrame -= data.length;
        rest = rest.subarray(data.length);
        this.push(data);
      }
    }
    this.#partialHeader = this.#peerEnded ? Buffer.alloc(0) : rest;
    if (this.readableLength > ALLOWANCE && !this.destroyed) this.#socket.pause();
  }

  #peerGone(cause) {
    if (this.#peerEnded) return;
    this.#socket.destroy();
    this.#peerEnded = !cause && this.#leftInFrame + this.#partialHeader.length === 0;
    if (this.#peerEnded) this.push(null);
    else this.destroy(this.#error('ECONNRESET', cause));
  }

  #error(code, cause) {
    return new VerblineError(code, `${code}: the peer has gone`, {
      cause,
      hint: 'Look at its log, and connect again.',
    });
  }
}
