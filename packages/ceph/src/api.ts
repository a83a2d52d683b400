import type { Emitter, Transport, Warning } from '@verbline/core';

export interface CallOptions {
  /** Aborting rejects with an `AbortError`. A command that was sent may still run. */
  signal?: AbortSignal;
  /** Milliseconds until `ETIMEDOUT`, reconnects included. The default is `ms_request_timeout`. */
  timeout?: number;
}

export interface MonitorClientOptions extends CallOptions {
  /** Who to log in as, with plain settings. `'client.admin'` by default. A loaded configuration has its own name. */
  name?: string;
  /** Dials with this in place of the configured `ms_type`. `close` leaves it open. */
  transport?: Transport;
  /** Hears what the operator should know. The default is `process.emitWarning`. */
  onWarning?(warning: Warning): void;
}

/** As Ceph's own tools send it, such as `{ prefix: 'osd pool get', pool: 'rbd', var: 'size', format: 'json' }`. */
export interface MonitorCommand {
  prefix: string;
  [argument: string]: unknown;
}

export interface CommandOptions extends CallOptions {
  /** What `ceph -i FILE` would send. It is copied at the call. */
  input?: ArrayBufferView | string;
}

export interface CommandReply {
  /** What `ceph` prints on standard output. */
  output: Buffer;
  /** What it prints on standard error; often empty. */
  status: string;
  /** `output`, parsed. For a command with `format: 'json'`. */
  json<Value = unknown>(): Value;
}

/** A command that the monitor answered with a failure. `code` is the name of `result`, such as `ENOENT`. */
export interface CommandError extends Error {
  code: string;
  hint: string;
  /** A negated errno. */
  result: number;
  status: string;
  output: Buffer;
}

/** The monitor's own JSON. */
export interface PingReply {
  health: { status: string; [field: string]: unknown };
  mon_status: { name: string; rank: number; state: string; quorum: number[]; [field: string]: unknown };
}

export interface MonitorInfo {
  /** Such as `'a'`. */
  name: string;
  rank: number;
  addresses: { protocol: 'v1' | 'v2'; host: string; port: number }[];
  /** Lower is tried first. */
  priority: number;
}

export interface Monmap {
  fsid: string;
  epoch: number;
  created: Date;
  modified: Date;
  /** By rank. */
  monitors: MonitorInfo[];
}

export interface MonitorSession {
  /** The monitor's name in the monmap. */
  name: string | undefined;
  /** `HOST:PORT`. */
  address: string;
  /** The backend that carries it, such as `'async+iwarp'`. */
  type: string;
  auth: 'cephx' | 'none';
  mode: 'secure' | 'crc';
}

export interface MonitorClientEvents {
  /** A newer monmap has come. */
  monmap: [monmap: Monmap];
  /** The session is lost. The client hunts for another by itself. */
  disconnect: [error: Error];
  /** There is a session again, and what was pending is being resent. */
  reconnect: [session: MonitorSession];
  close: [];
}

/** A session with one of a cluster's monitors, whichever answers. It keeps the process alive until `close`. */
export interface MonitorClient extends Emitter<MonitorClientEvents>, AsyncDisposable {
  readonly monmap: Monmap;
  /** Undefined while hunting, and after `close`. */
  readonly session: MonitorSession | undefined;
  /** Rejects with a `CommandError` if the monitor says no. It is resent after a reconnect, and so may run twice. */
  command(command: MonitorCommand, options?: CommandOptions): Promise<CommandReply>;
  /** As `ceph tell`: a command for one daemon, such as `'mon.a'`, on a connection of its own. It is not resent. */
  tell(monitor: string, command: MonitorCommand, options?: CommandOptions): Promise<CommandReply>;
  /** As `ceph ping`. Asks the monitor in use, or the one that `monitor` names. */
  ping(options?: CallOptions & { monitor?: string }): Promise<PingReply>;
  /** Rejects what is pending with `ERR_VERBLINE_CLOSED`. May be called twice. */
  close(): Promise<void>;
}
