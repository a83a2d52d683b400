import type { ConnectionStats } from '../api/stats.js';
import type { ReceiveBuffer } from './receive-buffer.js';

/** A byte stream without Node's streams. It runs no code of the program's; `PipeSocket` does that for it. */
export interface Pipe {
  /** Called whenever one of the fields below may have changed, and never from within a method of the pipe. */
  onChange: () => void;
  readonly received: Pick<ReceiveBuffer, 'bytes' | 'take' | 'read'>;
  /** The peer has ended its stream, and all of it is in `received`. */
  readonly peerEnded: boolean;
  /** Why nothing more can be sent or received. */
  readonly failure: Error | undefined;
  /** Writes whose buffers the pipe still needs. They complete in order, and empty ones need not count. */
  readonly pendingWrites: number;
  /** Changes whenever written bytes move on. */
  readonly progress: number;
  /** After `shutdown`: the peer's transport has every byte that was written. */
  readonly isShutDown: boolean;
  /** A device can still read a buffer of the program's, even after `close`. */
  readonly holdsBuffers?: boolean;
  /** The protocol has no orderly end, so a failure is reported only once the program has read what came before. */
  readonly endsByReset?: boolean;

  /** Asks for a call of `onChange`. */
  wake(): void;
  /** Bytes were taken from `received`, so the peer may have room again. */
  consumed(): void;
  /** With `hasMore`, another write follows at once, so the peer need not hear of this one yet. */
  write(chunk: Buffer, hasMore?: boolean): void;
  /** Ends our stream. No write is pending. */
  shutdown(): void;
  /** Drops pending writes and unread bytes, and still delivers the writes that completed. */
  close(): void;
  /** After `close`: gives up on delivering anything. */
  reset(): void;
  setRef(keepAlive: boolean): void;
  /** Without a value, goes back to the default. */
  setKeepAliveInterval?(seconds?: number): void;
  stats?(): Pick<ConnectionStats, 'rdma'>;
}
