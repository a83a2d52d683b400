import type { X509Certificate } from 'node:crypto';
import type { Duplex } from 'node:stream';
import type { Emitter, TransportStats, Warning } from '@verbline/core';
import type { z } from 'zod';
import type { PolicyName } from './policy.js';
import type { messengerSettings } from './settings.js';
import type { EntityType } from './wire/entity.js';

/** Text goes as UTF-8. Bytes are the caller's again once the call settles, and a reply's once its handler has given it. */
export type Segment = ArrayBufferView | string;

/** A message's three segments. Ceph puts metadata in `front` and bulk in `data`; any may be left out. */
export interface Payload {
  front?: Segment;
  middle?: Segment;
  data?: Segment;
  /** False lends the segments, which must then stay as they are until a later `flush` has settled. */
  copy?: boolean;
}

export interface OutgoingMessage extends Payload {
  /** 0 to 0xFFFD. */
  type: number;
  /** 0 to 65535, and 127 by default. Higher goes first; order is kept within one priority. */
  priority?: number;
  /** The version of the payload's encoding. 1 by default. */
  version?: number;
  /** The oldest version that can read the payload. 0 by default. */
  compatVersion?: number;
  /** A number of the sender's own. `request` chooses it by itself. */
  tid?: number;
}

/** Its buffers are the receiver's to keep, unless the handler borrows them. */
export interface Message extends Required<Omit<OutgoingMessage, keyof Payload>> {
  /** Counts from 1 in each direction of a session. */
  seq: number;
  front: Buffer;
  middle: Buffer;
  data: Buffer;
}

export interface IncomingRequest extends Message {
  /** Aborts when the caller aborts or times out, or the session ends, while the handler is running. */
  readonly signal: AbortSignal;
}

/** What it throws destroys the stream at both ends. */
export type StreamHandler = (stream: Duplex, request: IncomingRequest, session: Session) => unknown;

/** What it gives is the reply, and what it throws rejects the request. Both are ignored for a plain `send`. */
// biome-ignore lint/suspicious/noConfusingVoidType: a handler need not return anything
export type Handler = (request: IncomingRequest, session: Session) => Payload | void | Promise<Payload | void>;

export interface HandlerOptions {
  /** A request's segments lie in reused memory, and are detached once the handler has settled. */
  borrow?: boolean;
}

export interface SendOptions {
  /** Aborting ends the wait with an `AbortError`. */
  signal?: AbortSignal;
}

export interface RequestOptions extends SendOptions {
  /** Milliseconds until `ETIMEDOUT`. The default is `ms_request_timeout`. */
  timeout?: number;
}

export interface ReplyOptions extends RequestOptions {
  /** The reply's `data` becomes a view of this. Nothing is written to it once the request has settled. */
  into?: ArrayBufferView;
}

/**
 * `connecting`: not yet open. `reconnecting`: was open, and is dialling again. `standby`: has no connection, and
 * waits for the peer or for something to send. `closed` is final.
 */
export type SessionState = 'connecting' | 'open' | 'reconnecting' | 'standby' | 'closed';

/**
 * `dialled` and `accepted` say who made the connection that opened. `fault` comes with an `error`. `replaced`: the
 * peer came with a new session. `send`: there is something to send. `failback`: a better backend works again.
 * `close`: asked for by this end.
 */
export type StateCause = 'dialled' | 'accepted' | 'fault' | 'replaced' | 'send' | 'failback' | 'close';

/** Each failed dial is reported too, with `state` the same as `previous`; so is a peer's change of connection. */
export interface StateChange {
  state: SessionState;
  previous: SessionState;
  cause: StateCause;
  error: Error | undefined;
  /** The backend that carries the session, if it is open. */
  type: string | undefined;
}

export interface DroppedMessage extends Pick<Message, 'type' | 'priority' | 'tid' | 'front' | 'middle' | 'data'> {
  /** If true, it may have arrived though no acknowledgement came. If false, it never left. */
  written: boolean;
}

export interface Drop {
  messages: DroppedMessage[];
  error: Error;
}

export interface SessionEvents {
  state: [change: StateChange];
  /** The peer has restarted, or has forgotten the session. The session goes on with the new peer. */
  reset: [error: Error];
  /** Messages given to `send` that will not be sent again. Requests are rejected instead. */
  dropped: [drop: Drop];
  close: [];
}

export interface TrafficCounts {
  messagesSent: number;
  messagesReceived: number;
  /** Of segments, without framing. */
  bytesSent: number;
  bytesReceived: number;
  /** Messages and chunks written again after a reconnect. */
  replayed: number;
  dropped: number;
  /** Times that a session went on over a new connection. */
  reconnects: number;
  /** Reconnects to a less preferred backend or address. */
  failovers: number;
  /** Reconnects to a more preferred one. */
  failbacks: number;
  /** Connections and dials that failed. */
  faults: number;
  /** Restarts of a peer. */
  resets: number;
}

export interface SessionStats extends TrafficCounts, Pick<Session, 'address' | 'name' | 'state' | 'type'> {
  /** Not yet written. */
  queuedBytes: number;
  /** Written, and not yet acknowledged. */
  unacknowledgedBytes: number;
  pendingRequests: number;
  streams: number;
}

/** Messages to and from one peer, over as many connections as it takes. */
export interface Session extends Emitter<SessionEvents>, AsyncDisposable {
  /** The peer's. */
  readonly address: string;
  /** The peer's, such as `'osd.3'`, once known. Only `tls` proves it. */
  readonly name: string | undefined;
  readonly state: SessionState;
  /** The backend that carries it now. */
  readonly type: string | undefined;
  /** The accepting end decides this. */
  readonly lossy: boolean;
  /** Ceph's feature bits that both ends have. 0 until the session has been open. */
  readonly features: bigint;
  /** Resolves once the message is queued, and waits while the queue is full. An aborted message is not sent. */
  send(message: OutgoingMessage, options?: SendOptions): Promise<void>;
  /**
   * Resolves once the peer has acknowledged all that was sent before the call. Rejects if a message, or the end of a
   * stream's data, has been dropped since the last `flush`.
   */
  flush(options?: SendOptions): Promise<void>;
  /** Gives the reply of the peer's handler. What that handler threw comes back with `remote` set to true. */
  request(message: Omit<OutgoingMessage, 'tid'>, options?: ReplyOptions): Promise<Message>;
  /**
   * Resolves once the peer's `handleStream` has the stream, and waits while `ms_max_streams` are open. `timeout` is
   * for the opening alone, and `signal` also destroys the stream later.
   */
  openStream(message: Omit<OutgoingMessage, 'tid'>, options?: RequestOptions): Promise<Duplex>;
  /** Resolves once the peer's messenger has answered a keepalive. */
  ping(options?: RequestOptions): Promise<void>;
  /** Breaks the present connection, as a fault would. The policy decides what follows. */
  disconnect(): void;
  stats(): SessionStats;
  /**
   * Flushes, with the streams that have been ended, and closes. It gives up once the peer has taken nothing for
   * `ms_close_timeout`, and rejects if it drops something that no `dropped` listener hears of. May be called twice.
   */
  close(): Promise<void>;
  /** Closes at once, and drops what is unacknowledged. */
  destroy(): void;
}

export interface Refusal {
  error: Error;
  /** Where the connection came from. */
  address: string;
}

export interface MessengerEvents {
  /** A message whose type has no handler. */
  message: [message: Message, session: Session];
  /** A peer has begun a session. */
  session: [session: Session];
  state: [change: StateChange, session: Session];
  reset: [error: Error, session: Session];
  dropped: [drop: Drop, session: Session];
  /** An incoming connection failed before it had a session. */
  refused: [refusal: Refusal];
  /** The listener can accept no more. Thrown if there is no listener. */
  error: [error: Error];
  close: [];
}

/** A peer's claim to a name, after its certificate has been verified against `ca`. */
export interface Claim {
  name: string;
  certificate: X509Certificate;
  /** The address that it announces. Undefined if it is not bound. */
  address: string | undefined;
}

/** PEM, as for `node:tls`. */
export interface TlsOptions {
  ca: string | Buffer | (string | Buffer)[];
  cert: string | Buffer;
  key: string | Buffer;
  passphrase?: string;
  crl?: string | Buffer | (string | Buffer)[];
  /** By default a peer may claim the common name or a DNS name of its certificate. */
  authorize?(claim: Claim): boolean | Promise<boolean>;
}

export type MessengerSettings = z.input<typeof messengerSettings> & {
  ms_connection_ready_timeout?: number | string;
  ms_close_timeout?: number | string;
};

/** A setting may be given here by its own name, and then beats `settings`. */
export interface CommonOptions extends Partial<MessengerSettings> {
  /** `TYPE.ID`, such as `'osd.3'` or `'client.admin'`. */
  name: string;
  /** Such as `config.settings`. Keys that are not the messenger's are ignored. */
  settings?: Readonly<Record<string, unknown>>;
  /** Uses TLS 1.3, with certificates on both sides, for every connection. */
  tls?: TlsOptions;
  /** Receives what the operator should know. The default is `process.emitWarning`. */
  onWarning?(warning: Warning): void;
}

export interface MessengerOptions extends CommonOptions {
  /** `lossless_peer` by default. */
  policy?: PolicyName;
  /** Other policies for some types of peer, such as `{ client: 'stateless_server' }`. */
  policies?: Partial<Record<EntityType, PolicyName>>;
  /** Ceph's feature bits. A peer that lacks a required bit is refused. */
  features?: { supported?: bigint; required?: bigint };
}

export interface BindOptions {
  /** The transport's default: loopback, or a stack's address on that network. Sessions fail over between several. */
  host?: string | string[];
  port?: number;
  /** What peers should dial instead: an IP address, `IP:PORT`, or a whole address. A wildcard `host` needs it. */
  advertise?: string;
  /** Tells this run of the program from the last one on the same port. `true` picks one at random. 0 by default. */
  nonce?: number | boolean;
}

export interface SessionOptions {
  /** The name that the peer must have. */
  name?: string;
  /** The type that the peer must have, where its name is not known. */
  peerType?: EntityType;
  policy?: PolicyName;
  /** Makes a session of its own, which the peer cannot tell from a stranger's and cannot dial. */
  anonymous?: boolean;
}

/** The counts include sessions that have closed. */
export interface MessengerStats extends TrafficCounts, Pick<Messenger, 'name' | 'address'> {
  sessions: SessionStats[];
  /** Incoming connections that failed before they had a session. */
  refused: number;
  /** Bytes of messages that handlers hold now. */
  dispatchBytes: number;
  /** Bytes of messages and streams that have arrived, and wait for a handler or reader. */
  unreadBytes: number;
  /** Times that a message had to wait because handlers held too much. */
  throttleStalls: number;
  transport: TransportStats;
}

export interface Messenger extends Emitter<MessengerEvents>, AsyncDisposable {
  readonly name: string;
  /** What `bind` gave. */
  readonly address: string | undefined;
  /** Listens, and gives the address to hand to peers. */
  bind(options?: BindOptions): Promise<string>;
  /** Stops listening, so that `bind` may be called again. Sessions go on. */
  unbind(): Promise<void>;
  /** Gives the session with that peer, making it if there is none. It dials and redials by itself. */
  connect(address: string, options?: SessionOptions): Session;
  /** Handlers start in the order of their messages, and run side by side. Gives a function that removes this one. */
  handle(type: number, handler: Handler, options?: HandlerOptions): () => void;
  /** Takes the streams that peers open with that type. Gives a function that removes the handler. */
  handleStream(type: number, handler: StreamHandler): () => void;
  sessions(): Session[];
  stats(): MessengerStats;
  /** Waits while handlers go on finishing, and then closes each session. Leaves the transport open. */
  close(): Promise<void>;
}
