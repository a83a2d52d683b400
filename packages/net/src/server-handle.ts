import type { AddressInfo, BlockList, Server } from 'node:net';
import type { Listener } from '@verbline/core/api/contract';
import { announceListening, isClusterWorker, joinCluster } from '@verbline/core/transport/cluster';
import { setImmediate } from '@verbline/core/util/timers';

/** The members of `net.Server` that hold its options, and on which `address()` and `close()` rest. */
export interface ServerInternals extends Server {
  allowHalfOpen: boolean;
  pauseOnConnect: boolean;
  noDelay: boolean;
  keepAlive: boolean;
  /** Seconds. */
  keepAliveInitialDelay: number;
  highWaterMark: number;
  blockList?: BlockList;
  _handle: Pick<ServerHandle, 'close' | 'ref' | 'unref'> | null;
  _unref: boolean;
  _connections: number;
  _emitCloseIfDrained(): void;
}

/** A transport's listener, or a worker's place in its cluster. */
type Part = Partial<Pick<Listener, 'ref' | 'unref'>> & { close(): unknown };

/** The `_handle` of a `net.Server`, over a transport's listener. */
export class ServerHandle {
  readonly #parts: Part[] = [];

  constructor(
    private readonly server: ServerInternals,
    public address: AddressInfo,
  ) {}

  add(part: Part): void {
    if (this.server._handle !== this) return void part.close();
    this.#parts.push(part);
    if (this.server._unref) part.unref?.();
  }

  /** In a worker: lets `worker.disconnect()` close the server, and has the primary emit `listening`. */
  async joinCluster(): Promise<void> {
    if (!(await isClusterWorker())) return;
    this.add({ close: await joinCluster(`server ${this.address.address} ${this.address.port}`, this.server) });
    if (this.server._handle === this) setImmediate(announceListening, this.address);
  }

  getsockname(out: object): number {
    Object.assign(out, this.address);
    return 0;
  }

  close(): void {
    for (const part of this.#parts.splice(0)) part.close();
  }

  ref(): void {
    for (const part of this.#parts) part.ref?.();
  }

  unref(): void {
    for (const part of this.#parts) part.unref?.();
  }
}
