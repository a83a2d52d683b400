// What a built-in driver offers so that a connection can begin as TCP and move to it. docs/architecture.md has the steps.
import type { Socket } from 'node:net';
import type { Connection } from '../api/contract.js';
import type { ConnectRequest, Driver, ListenRequest } from '../backend/backend.js';
import type { MemorySharing } from '../backend/one-sided.js';
import type { endsOf } from '../util/address.js';

export type Ends = ReturnType<typeof endsOf>;

export type AcceptRequest = Pick<ListenRequest, 'allowHalfOpen' | 'onError'>;

/** A driver that sets a connection up through its TCP socket, and keeps that. */
export interface InBand {
  /** Why it cannot serve this local address, if it cannot. */
  refusalAt(address: string): Error | undefined;
  dialOver(socket: Socket, request: ConnectRequest): Promise<Connection>;
  acceptOver(request: AcceptRequest): SocketAcceptor;
}

export interface SocketAcceptor {
  /** Throws if it cannot serve this local address. */
  bind(host: string): void;
  /** Sets up a connection over the socket, or else closes that. `unread` has what was taken from it before. */
  accept(socket: Socket, signal: AbortSignal, unread?: Buffer): Promise<Connection | undefined>;
  close(): Promise<void>;
}

/** A driver within one host. The accepting process calls the dialer back by it, and the TCP connection is closed. */
export interface OnHost {
  /** The address from which TCP would make this dial, if it stays within this host. */
  sourceFor(request: ConnectRequest): string | undefined;
  /** Dials a listener that takes no TCP port. Gives nothing if there is none. */
  dialOwn(request: ConnectRequest & { localAddress: string }): Promise<Connection | undefined>;
  isListening(name: string): boolean;
  /** Throws if it cannot wait there. */
  expect(ends: Ends, allowHalfOpen: boolean): Expectation;
  /** Gives nothing unless the dialer expects it and may have it. The promise has nothing if they stay on TCP. */
  offer(ends: Ends, allowHalfOpen: boolean): ((signal: AbortSignal) => Promise<Connection | undefined>) | undefined;
}

/** A dialer's wait for the accepting process. */
export interface Expectation {
  readonly called: Promise<Move>;
  close(): void;
}

/** Takes the connection over, or gives the reason for which it stays on TCP. If it rejects, the socket is of no more use. */
export type Move = (socket: Socket, signal: AbortSignal) => Promise<Connection | Error>;

export interface Member {
  type: string;
  driver: BuiltInDriver;
}

export interface BuiltInDriver extends Driver {
  inBand?: InBand;
  onHost?: OnHost;
  tcpOptions?: { noDelay: boolean; backlog: number };
  sharing?: MemorySharing;
  /** Only with RDMA READ and WRITE. It returns the function that undoes it. */
  register?(bytes: Buffer): () => void;
}

/** What a list adds to a request for its built-in members. */
export interface FromList {
  /** The members that take part, by preference. */
  types?: string[];
  /** Hears of a member that was passed over for a later one. A peer that lacks it is no fault, and a repeat is neither. */
  onFallback?(type: string, error: Error, isFault: boolean | undefined): void;
  /** Whether the peer's address names the faster members. */
  isAnnounced?: boolean;
  /** Milliseconds after which a move is given up for TCP. */
  moveTimeout?: number;
  timeoutHint?: string;
}
