import type { AddressInfo } from 'node:net';
import type { z } from 'zod';
import type { Connection } from '../api/contract.js';
import type { TransportStats } from '../api/stats.js';

/** Something that the operator should know, though work goes on. */
export interface Warning {
  code: string;
  message: string;
  hint?: string;
}

export type ProbeResult = { usable: true } | { usable: false; reason: string; hint: string; code?: string };

export interface BackendContext {
  warn(warning: Warning): void;
  /** Milliseconds that a peer may take over setting up a connection. */
  readyTimeout: number;
  /** Whether a setting was given, and does not merely have its default. */
  isSet?(key: string): boolean;
}

/** A way to carry connections, chosen by its name in `ms_type`. Built-in and outside backends are alike. */
export interface Backend<Schema extends z.ZodObject = z.ZodObject> {
  /** Such as `'async+unix'`. */
  readonly name: string;
  /** Its settings by name. Values from a file come as strings, which the `setting` builders accept. */
  readonly settings: Schema;
  /** Added to the port when this backend is one of a list, whose built-in members have the port itself. */
  readonly portOffset?: number;
  /** It reaches only this host. In a list it does not count as the first member, and the others choose a free port. */
  readonly hostOnly?: boolean;
  /** Says whether the backend can run here. Opens nothing. */
  probe(settings: z.output<Schema>): ProbeResult | Promise<ProbeResult>;
  /** Opens nothing either: resources come with the first listener or connection. */
  create(settings: z.output<Schema>, context: BackendContext): Driver;
}

/**
 * What a backend implements. The `Transport` around it checks arguments, resolves names, keeps deadlines, holds early
 * connections and closes everything, so that all backends do these alike.
 */
export interface Driver {
  listen(request: ListenRequest): Promise<Acceptor>;
  /** Must release what it holds when `request.signal` aborts. */
  connect(request: ConnectRequest): Promise<Connection>;
  stats?(): Partial<Pick<TransportStats, 'ports' | 'rdma'>>;
  /** Backs `allocate`: zeroed memory that is faster to send. Without it, or if it gives nothing, a buffer is ordinary. */
  allocate?(size: number): Buffer | undefined;
  /** Called once, after every acceptor and connection has closed. */
  close?(): Promise<void>;
  /** The likely causes of a dial that reaches its deadline. */
  readonly timeoutHint?: string;
}

export interface ListenRequest {
  /** An IP address. */
  host: string;
  port: number;
  allowHalfOpen: boolean;
  /** False if the workers of `node:cluster` are to share the port. */
  exclusive?: boolean;
  onConnection(connection: Connection): void;
  /** Reports that nothing more can be accepted. The acceptor is then closed. */
  onError(error: Error): void;
}

export interface ConnectRequest {
  /** An IP address. */
  host: string;
  port: number;
  localAddress: string | undefined;
  /** May be ignored. */
  localPort?: number;
  allowHalfOpen: boolean;
  /** Aborts at the deadline, at the caller's wish, or when the transport closes. */
  signal: AbortSignal;
}

export interface Acceptor {
  readonly address: AddressInfo;
  ref(): void;
  unref(): void;
  /** Frees the port, and leaves accepted connections open. */
  close(): Promise<void>;
}
