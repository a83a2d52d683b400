import type { Socket } from 'node:net';
import type { Ends } from '@verbline/core/move/contract';
import { endsOf } from '@verbline/core/util/address';
import { VerblineError } from '@verbline/core/util/errors';
import { protocolError } from '../device/errors.js';
import type { Endpoint } from '../endpoint.js';
import { decodeText, encodeText, Kind, RefusedError, recordLength, SAME_TYPE_HINT } from '../protocol/records.js';

/** More than the records of any set-up. */
const MAX_UNREAD_BYTES = 1024;

/** A connection's TCP socket while it carries the set-up. */
export class SetupSocket {
  readonly ends: Ends;
  /** Aborts as the set-up's own signal does, or when the peer closes the socket. */
  readonly signal: AbortSignal;
  readonly #socket: Socket;
  readonly #outer: AbortSignal;
  readonly #controller = new AbortController();
  #unread: Buffer;
  #onData: () => void = () => {};

  /** `unread` has what was taken from the socket before. */
  constructor(socket: Socket, signal: AbortSignal, unread: Buffer = Buffer.alloc(0)) {
    this.ends = endsOf(socket);
    this.signal = this.#controller.signal;
    this.#socket = socket;
    this.#outer = signal;
    this.#unread = unread;
    socket.on('error', this.#onClose).on('end', this.#onClose).on('data', this.#take).resume();
    signal.addEventListener('abort', this.#onAbort);
    if (signal.aborted) this.#onAbort();
    if (this.ends.remote.address === '') this.#onClose();
  }

  send(...records: Buffer[]): void {
    if (this.#socket.writable) this.#socket.write(Buffer.concat(records));
  }

  /** `lengthOf` gives the length of the record that it is shown the start of, once that is known. */
  receive(lengthOf = recordLength): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      this.#onData = () => {
        try {
          this.#outer.throwIfAborted();
          const [unread, length = Infinity] = [this.#unread, lengthOf(this.#unread)];
          if (unread.length < length) return this.signal.throwIfAborted();
          this.#unread = unread.subarray(length);
          resolve(unread.subarray(0, length));
        } catch (error) {
          reject(error);
        }
        this.#onData = () => {};
      };
      this.#onData();
    });
  }

  /** Ends the set-up. */
  handTo(endpoint: Endpoint): void {
    this.signal.throwIfAborted();
    if (endpoint.failure) throw endpoint.failure;
    if (this.#unread.length > 0) throw protocolError('it sent more than its handshake');
    this.#outer.removeEventListener('abort', this.#onAbort);
    this.#socket.off('error', this.#onClose).off('end', this.#onClose).off('data', this.#take);
    endpoint.adopt(this.#socket.unref());
  }

  /** The kernel takes the record at once, since the socket's buffer is all but empty. */
  refuse(reason: string): void {
    this.send(encodeText(Kind.refuse, reason));
    this.#socket.destroy();
  }

  reset(): void {
    if (!this.#socket.destroyed) this.#socket.resetAndDestroy();
  }

  readonly #take = (chunk: Buffer): void => {
    if (this.#unread.length < MAX_UNREAD_BYTES) this.#unread = Buffer.concat([this.#unread, chunk]);
    this.#onData();
  };

  readonly #onAbort = (): void => this.#abort(this.#outer.reason);

  readonly #onClose = (): void => {
    const reason = decodeText(Kind.refuse, this.#unread);
    const hint = `Check that it is still running. ${SAME_TYPE_HINT}`;
    const closed = new VerblineError('ECONNRESET', 'The peer disconnected during the RDMA set-up', { hint });
    this.#abort(reason === undefined ? closed : new RefusedError(reason));
  };

  #abort(reason: unknown): void {
    this.#controller.abort(reason);
    this.#onData();
  }
}
