// Regions whose memory a peer maps, and so reads and writes with no help from the owner.
import type { Connection } from '@verbline/core/api/contract';
import type { Carrier, MemorySharing, Transfer } from '@verbline/core/backend/one-sided';
import { Queue } from '@verbline/core/util/queue';
import { setImmediate } from '@verbline/core/util/timers';
import type { Handle } from '@verbline/native';
import { addon } from './addon.js';
import { poller } from './poller.js';
import { sockets } from './set-up.js';

/** Calls that never wait would otherwise keep the event loop from turning. */
const BYTES_EACH_TURN = 8 * 1024 * 1024;
const CALL_OVERHEAD_BYTES = 2048;

const resolved = Promise.resolve();

export const sharing: MemorySharing = {
  share(size, isWritable, bytes = addon().mapBuffer(size)) {
    const native = addon();
    const file = native.share(bytes, isWritable);
    return {
      bytes,
      offer(connection) {
        const socket = sockets.get(connection);
        if (socket) native.sendRegion(socket, file);
      },
      close() {
        try {
          // Unless the program has detached it.
          if (bytes.length > 0) native.unshare(file, bytes);
        } finally {
          native.close(file);
        }
      },
    };
  },

  attach(connection, size, isWritable) {
    const socket = sockets.get(connection);
    if (!socket || connection.destroyed) return undefined;
    poller.resume();
    return addon().receiveRegion(socket, size, isWritable) ? new MappedCarrier(connection, socket) : undefined;
  },
};

class MappedCarrier implements Carrier {
  readonly #native = addon();
  readonly #waiting = new Queue<Transfer>();
  #isScheduled = false;
  #budget = BYTES_EACH_TURN;

  constructor(
    readonly connection: Connection,
    readonly socket: Handle,
  ) {}

  start(transfer: Transfer): void {
    this.#waiting.push(transfer);
    if (!this.#isScheduled) void resolved.then(this.#copy);
    this.#isScheduled = true;
  }

  /** Once the owner has closed, it stops, and the connection's end fails what is left. */
  readonly #copy = (): void => {
    while (this.#waiting.length > 0) {
      if (this.connection.destroyed) return;
      if (this.#budget <= 0) {
        this.#budget = BYTES_EACH_TURN;
        return void setImmediate(this.#copy);
      }
      const transfer = this.#waiting.shift();
      const { buffer, position, length, isWrite } = transfer;
      // A view of a resizable buffer may have grown.
      const bytes = buffer.length > length ? buffer.subarray(0, length) : buffer;
      if (transfer.isWanted() && !this.#native.copyRegion(this.socket, bytes, position, isWrite)) return;
      this.#budget -= length + CALL_OVERHEAD_BYTES;
      transfer.advance(length);
    }
    this.#isScheduled = false;
  };
}
