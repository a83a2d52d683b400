import type { Socket } from 'node:net';
import { type ConnectRequest, VerblineError } from '@verbline/core';
import { addressInfo, dialTcp } from '@verbline/core/internal';
import { type Ends, sourceAddressFor } from '@verbline/verbs';
import type { GidChooser } from './gid-chooser.js';

/** Judges what has come so far: throws if it is no record, and gives its length once that is known. */
type RecordLength = (received: Buffer) => number | undefined;

/** The TCP connection on which the greetings are swapped. It then stays open and silent, so that its end shows a peer's death. */
export class SideChannel {
  readonly #socket: Socket;
  readonly #recordLength: RecordLength;
  #received: Buffer = Buffer.alloc(0);
  #isClosed = false;
  #onChange: () => void = () => {};

  constructor(socket: Socket, recordLength: RecordLength) {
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

  /** Calls back when the peer hangs up, or breaks the silence. */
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

  #takeRecord(): Buffer | undefined {
    const received = this.#received;
    const length = this.#recordLength(received);
    if (length !== undefined && received.length >= length) {
      this.#received = Buffer.from(received.subarray(length));
      return received.subarray(0, length);
    }
    if (!this.#isClosed) return undefined;
    throw hungUp();
  }
}

/** A route with no RDMA device could never have worked, which is more use to know than what TCP met on it. */
export async function dialForSetup(request: ConnectRequest, gids: GidChooser): Promise<Socket> {
  try {
    return await dialTcp({ ...request, allowHalfOpen: true }, { noDelay: true });
  } catch (error) {
    const source = request.signal.aborted
      ? undefined
      : (request.localAddress ?? (await sourceAddressFor(request.host)));
    if (source !== undefined && (error as NodeJS.ErrnoException).syscall !== 'bind') gids.choose(source);
    throw error;
  }
}

export function endsOf({ localAddress, localPort = 0, remoteAddress, remotePort = 0 }: Socket): Ends {
  if (localAddress === undefined || remoteAddress === undefined) throw hungUp();
  return { local: addressInfo(localAddress, localPort), remote: addressInfo(remoteAddress, remotePort) };
}

function hungUp(): VerblineError {
  return new VerblineError('ECONNRESET', 'The peer hung up during the RDMA set-up', {
    hint: 'Check that it is still running, and that both ends have the same ms_type and ms_async_rdma_cm.',
  });
}
