import type { Socket } from 'node:net';
import { VerblineError } from '@verbline/core';
import { addressInfo } from '@verbline/core/internal';
import type { Ends } from '@verbline/verbs';
import type { SetupRecords } from './records.js';

/** The TCP connection that carries the handshake. It then stays open and silent, so that its end shows a peer's death. */
export class SetupSocket {
  readonly #socket: Socket;
  readonly #recordLength: SetupRecords['length'];
  #received: Buffer = Buffer.alloc(0);
  #isClosed = false;
  #onChange: () => void = () => {};

  constructor(socket: Socket, recordLength: SetupRecords['length']) {
    this.#socket = socket;
    this.#recordLength = recordLength;
    const closed = (): void => {
      this.#isClosed = true;
      this.#onChange();
    };
    socket.on('error', closed).on('end', closed).on('close', closed);
    socket.on('data', (chunk: Buffer) => {
      // A record has at most 255 bytes, and anything after it ends the connection.
      if (this.#received.length <= 255) this.#received = Buffer.concat([this.#received, chunk]);
      this.#onChange();
    });
  }

  ends(): Ends {
    const { localAddress, localPort = 0, remoteAddress, remotePort = 0 } = this.#socket;
    if (localAddress === undefined || remoteAddress === undefined) throw peerClosed();
    return { local: addressInfo(localAddress, localPort), remote: addressInfo(remoteAddress, remotePort) };
  }

  send(record: Buffer): void {
    this.#socket.write(record);
  }

  receive(signal: AbortSignal): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        try {
          signal.throwIfAborted();
          const record = this.#takeRecord();
          if (!record) return;
          resolve(record);
        } catch (error) {
          reject(error);
        }
        signal.removeEventListener('abort', check);
        this.#onChange = () => {};
      };
      signal.addEventListener('abort', check);
      this.#onChange = check;
      check();
    });
  }

  /** Calls back when the peer disconnects, or sends anything more. */
  watch(onGone: () => void): void {
    this.#socket.unref();
    this.#onChange = onGone;
    if (this.#isClosed || this.#received.length > 0) onGone();
  }

  /** A last record is written at once, since the socket's buffer is empty. */
  close(lastRecord?: Buffer): void {
    if (lastRecord && this.#socket.writable) this.send(lastRecord);
    this.#socket.destroy();
  }

  reset(): void {
    if (!this.#socket.destroyed) this.#socket.resetAndDestroy();
  }

  #takeRecord(): Buffer | undefined {
    const received = this.#received;
    const length = this.#recordLength(received);
    if (length !== undefined && received.length >= length) {
      this.#received = Buffer.from(received.subarray(length));
      return received.subarray(0, length);
    }
    if (!this.#isClosed) return undefined;
    throw peerClosed();
  }
}

function peerClosed(): VerblineError {
  return new VerblineError('ECONNRESET', 'The peer disconnected during the RDMA set-up', {
    hint: 'Check that it is still running, and that both ends have the same ms_type and ms_async_rdma_cm.',
  });
}
