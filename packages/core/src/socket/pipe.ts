import type { ConnectionStats } from '../api/stats.js';
import type { ReceiveBuffer } from './receive-buffer.js';

export type Received = Pick<ReceiveBuffer, 'bytes' | 'take' | 'read'>;

/** For a pipe whose device, unlike a kernel, drops what it has not yet delivered when the process dies. */
export interface Confirmations {
  /** Bytes given to the device, and those of them that the peer's device is known to have. */
  readonly sent: number;
  readonly confirmed: number;
  /** Callbacks that wait. While there are any, the pipe has what it sends confirmed. */
  awaited: number;
}

/** A byte stream without Node's streams. It runs no code of the program's; `PipeSocket` does that for it. */
export interface Pipe {
  /** Called whenever one of the fields below may have changed, and never from within a method of the pipe. */
  onChange: () => void;
  readonly received: Received;
  /** The peer has ended its stream, and all of it is in `received`. */
  readonly peerEnded: boolean;
  /** Why nothing more can be sent or received. */
  readonly failure: Error | undefined;
  /** Writes whose buffers the pipe still needs. They complete in order, and empty ones need not count. */
  readonly pendingWrites: number;
  /** Changes whenever written bytes move on. */
  readonly progress: number;
  /** After `shutdown`: every byte and the end will arrive, whatever becomes of this process. */
  readonly isShutDown: boolean;
  readonly confirmations?: Confirmations;
  /** A device can still read a buffer of the program's, even after `close`. */
  readonly holdsBuffers?: boolean;
  /** The protocol has no orderly end, so a failure is reported only once the program has read what came before. */
  readonly endsByReset?: boolean;

  /** Asks for a call of `onChange`. */
  wake(): void;
  /** As `PollLoop.atTopLevel`. */
  atTopLevel?(action: () => void): void;
  /** Bytes were taken from `received`, so the peer may have room again. */
  consumed?(): void;
  /** With `hasMore`, another write follows at once, so the peer need not hear of this one yet. */
  write(chunk: Buffer, hasMore?: boolean): void;
  /** Ends our stream. No write is pending. */
  shutdown(): void;
  /** Drops pending writes and unread bytes. It still delivers the writes that completed, unless it `resets`. */
  close(resets: boolean): void;
  setRef(keepAlive: boolean): void;
  /** Without a value, goes back to the default. */
  setKeepAliveInterval?(seconds?: number): void;
  stats?(): Pick<ConnectionStats, 'rdma'>;
}
