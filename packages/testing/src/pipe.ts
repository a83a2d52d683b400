import type { AddressInfo } from 'node:net';
import type { Pipe } from '@verbline/core/socket/pipe';
import { ReceiveBuffer } from '@verbline/core/socket/receive-buffer';
import { MAX_TIMEOUT } from '@verbline/core/util/arguments';
import { socketError } from '@verbline/core/util/errors';
import { Queue } from '@verbline/core/util/queue';
import { clearInterval, setImmediate, setInterval } from '@verbline/core/util/timers';

interface MemoryPipeOptions {
  /** Bytes that this end can write while its peer does not read. */
  allowance: number;
  isStalled(): boolean;
  peer: AddressInfo;
}

/** Holds the event loop open as a socket would. */
export function keepAlive(): NodeJS.Timeout {
  return setInterval(() => {}, MAX_TIMEOUT);
}

/** One end of a connection within the process. It keeps what is on its way to it, which so outlives the writer. */
export class MemoryPipe implements Pipe {
  onChange: () => void = () => {};
  readonly received = new ReceiveBuffer();
  peerEnded = false;
  failure: Error | undefined;
  progress = 0;
  isShutDown = false;
  readonly #options: MemoryPipeOptions;
  readonly #handle = keepAlive();
  readonly #writes = new Queue<Buffer>();
  readonly #inFlight: Buffer[] = [];
  #inFlightBytes = 0;
  #writeOffset = 0;
  #peer!: MemoryPipe;
  #closedBy: 'close' | 'reset' | undefined;
  #turn: NodeJS.Immediate | undefined;

  /** The second end is given the first. */
  constructor(options: MemoryPipeOptions, peer?: MemoryPipe) {
    this.#options = options;
    if (peer) [this.#peer, peer.#peer] = [peer, this];
  }

  get pendingWrites(): number {
    return this.#writes.length;
  }

  /** Moves what can move, in a later turn of the event loop, as a network would. */
  wake(): void {
    this.#turn ??= setImmediate(() => {
      this.#turn = undefined;
      if (!this.#closedBy && !this.#options.isStalled()) this.#arrive();
      this.#send();
      this.onChange();
    });
  }

  consumed(): void {
    if (this.#peer.pendingWrites > 0) this.#peer.wake();
  }

  write(chunk: Buffer): void {
    this.#writes.push(chunk);
    this.#send();
  }

  shutdown(): void {
    this.isShutDown = true;
    this.#peer.wake();
  }

  close(resets: boolean): void {
    this.#closedBy = resets ? 'reset' : 'close';
    clearInterval(this.#handle);
    this.#writes.clear();
    this.received.clear();
    this.#peer.wake();
  }

  setRef(keepsAlive: boolean): void {
    if (keepsAlive) this.#handle.ref();
    else this.#handle.unref();
  }

  #send(): void {
    const peer = this.#peer;
    while (this.#writes.length > 0 && (!peer.#closedBy || this.#options.isStalled())) {
      const room = this.#options.allowance - peer.#inFlightBytes - peer.received.bytes;
      const piece = this.#writes.at(0).subarray(this.#writeOffset, this.#writeOffset + room);
      if (piece.length > 0) peer.#inFlight.push(Buffer.from(piece));
      peer.#inFlightBytes += piece.length;
      peer.wake();
      this.progress += piece.length;
      this.#writeOffset += piece.length;
      if (this.#writeOffset < this.#writes.at(0).length) return;
      this.#writeOffset = 0;
      this.#writes.shift();
    }
  }

  /** Small writes arrive joined, as on TCP, so that a test cannot lean on their boundaries. A reset overtakes them. */
  #arrive(): void {
    const peer = this.#peer;
    const { address: host, port } = this.#options.peer;
    if (peer.#closedBy) this.failure ??= socketError('ECONNRESET', 'read', { host, port });
    if (peer.#closedBy === 'reset') {
      this.received.clear();
      this.peerEnded = false;
      return;
    }
    for (const piece of this.#inFlight.splice(0)) this.received.borrow(piece, 0, piece.length);
    this.#inFlightBytes = 0;
    this.peerEnded = peer.isShutDown || peer.#closedBy !== undefined;
  }
}
