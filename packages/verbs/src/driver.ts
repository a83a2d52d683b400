import { AsyncResource } from 'node:async_hooks';
import type { Socket } from 'node:net';
import type { Connection } from '@verbline/core/api/contract';
import type { Acceptor, BackendContext, ConnectRequest, Driver, ListenRequest } from '@verbline/core/backend/backend';
import { ONE_SIDED, type OneSidedDial, type OneSidedListen } from '@verbline/core/backend/one-sided';
import { listenAndMove } from '@verbline/core/move/acceptor';
import { awaitCall } from '@verbline/core/move/call-back';
import type { AcceptRequest, InBand, SocketAcceptor } from '@verbline/core/move/contract';
import { dialExpecting } from '@verbline/core/move/dial-expecting';
import { PipeSocket } from '@verbline/core/socket/pipe-socket';
import { formatAddress, isWildcard } from '@verbline/core/util/address';
import { diagnostic } from '@verbline/core/util/diagnostics';
import { socketError, VerblineError } from '@verbline/core/util/errors';
import type { OpenEndpoint, PendingEndpoint } from './connect/connector.js';
import { SetupSocket } from './connect/setup-socket.js';
import { sourceAddressFor } from './connect/source-address.js';
import { callFailed, deviceFailed, REMOVED } from './device/errors.js';
import { EndpointTable, type VerbsBackend } from './endpoint-table.js';
import {
  checkRecord,
  decodeText,
  encodeText,
  Kind,
  PREFIX_BYTES,
  RefusedError,
  SAME_TYPE_HINT,
} from './protocol/records.js';
import { RegionTable } from './regions.js';
import type { VerbsSettings } from './settings.js';
import { RegionEndpoint } from './wire/one-sided/endpoint.js';
import { cephWire, regionDialerWire, regionOwnerWire, streamWire, type Wire } from './wires.js';

/** The failures of an accept that the operator of this end can fix. */
const OUR_FAULTS = /^(ERR_VERBLINE_(?!TYPE_MISMATCH|CLOSED)|E[MN]FILE|ENETDOWN|EADDRINUSE|EPROTONOSUPPORT)/;

const publishRefusal = diagnostic<{ type: string; host: string; port: number; error: Error }>(
  'connection:refused',
  (event) => `${event.type} ${formatAddress(event)} ${event.error.message}`,
);

export function createVerbsDriver(backend: VerbsBackend, settings: VerbsSettings, context: BackendContext): Driver {
  if (context.isSet?.('ms_async_rdma_zero_copy_threshold')) {
    const message = 'ms_async_rdma_zero_copy_threshold has no effect, since no connection opens its writes to READ';
    context.warn({ code: 'VERBLINE_NO_EFFECT', message, hint: 'Remove it. `allocate` sends with no copy.' });
  }
  return new (settings.ms_async_rdma_wire === 'ceph' ? CephDriver : VerbsDriver)(backend, settings, context);
}

/** verbline's own wire. Every connection begins as a TCP connection, so the listener is Node's. */
class VerbsDriver extends EndpointTable implements Driver, InBand {
  readonly inBand: InBand | undefined = this;
  timeoutHint: string;
  /** What a dial says first. */
  readonly #name: string;

  constructor(backend: VerbsBackend, settings: VerbsSettings, context: BackendContext) {
    super(backend, settings, context);
    this.#name = backend.type + (backend.connector.usesCm ? ' by rdma-cm' : '');
    this.timeoutHint = `Check that the server has ms_type ${backend.type} too (one on async+posix may accept and stay silent), and that no firewall drops its TCP port. ${backend.connector.timeoutHint}`;
  }

  async connect(request: ConnectRequest & OneSidedDial): Promise<Connection> {
    // A list's listener reads a hello only from a dialer that answers its call.
    const { socket, waiting } = await this.explainDial(request, (tcp) => {
      const expect = (port: number) => ({
        close: awaitCall(port, request.host, (answer) => answer([this.backend.type], true)),
      });
      return dialExpecting(tcp, { noDelay: true }, expect, this.backend.provider.dialTcp);
    });
    return this.dialOver(socket, request).finally(waiting?.close);
  }

  refusalAt(address: string): Error | undefined {
    try {
      return void this.backend.connector.portFor(address);
    } catch (error) {
      return error as Error;
    }
  }

  dialOver(socket: Socket, request: ConnectRequest & OneSidedDial): Promise<Connection> {
    Object.assign(socket, { allowHalfOpen: true }).setNoDelay().write(encodeText(Kind.hello, this.#name));
    return this.join(socket, request, request.oneSided ? regionDialerWire(request.oneSided) : streamWire);
  }

  listen(request: ListenRequest): Promise<Acceptor> {
    const { type, provider } = this.backend;
    return listenAndMove([{ type, driver: this }], request, this.context, provider.listenTcp);
  }

  acceptOver(request: AcceptRequest & OneSidedListen): SocketAcceptor {
    const { connector, provider } = this.backend;
    const acceptor = connector.createAcceptor();
    const regions = request.oneSided && new RegionTable(request.oneSided, provider, () => this.pinLimit());
    const wireFor = (record: Buffer): Wire =>
      regions ? regionOwnerWire((context) => regions.admit(record, context)) : streamWire;
    const open: OpenEndpoint = (info, ends, record) => this.open(info, ends, wireFor(record as Buffer));
    let stopWatching: (() => void) | undefined;
    return {
      bind: (host) => {
        const port = isWildcard(host) ? undefined : acceptor.bind(host);
        if (port) this.noteUse(port);
        stopWatching =
          port && provider.watchRemoval?.(port.device, () => request.onError(deviceFailed(port.device, REMOVED)));
        regions?.open(port && (() => this.openDevice(port)));
      },
      accept: async (raw, signal, unread) => {
        const socket = new SetupSocket(raw.setNoDelay(), signal, unread);
        let pending: PendingEndpoint | undefined;
        let isOurPeer = false;
        try {
          const hello = await socket.receive();
          isOurPeer = true;
          this.#checkHello(hello);
          pending = await acceptor.accept(socket, open);
          socket.handTo(pending.endpoint);
          return await this.established(pending, request.allowHalfOpen, signal);
        } catch (cause) {
          const error = callFailed(pending?.endpoint.device ?? 'set-up', cause) as VerblineError;
          // A plain TCP client would take a refusal for the server's data.
          if (isOurPeer && !pending) socket.refuse(error.message);
          else socket.reset();
          pending?.endpoint.abort(error);
          this.#noteRefusal(socket, error);
          return undefined;
        }
      },
      async close() {
        stopWatching?.();
        acceptor.close();
        await regions?.close();
      },
    };
  }

  /** A route with no RDMA device could never have worked, which is more use to know than what TCP met on it. */
  protected async explainDial<Dialled>(request: ConnectRequest, dial: (tcp: ConnectRequest) => Promise<Dialled>) {
    try {
      return await dial({ ...request, allowHalfOpen: true });
    } catch (error) {
      if (request.signal.aborted || (error as NodeJS.ErrnoException).syscall === 'bind') throw error;
      const source = request.localAddress ?? (await sourceAddressFor(request.host));
      if (source !== undefined && !isWildcard(source)) this.backend.connector.portFor(source);
      throw error;
    }
  }

  protected async join(raw: Socket, request: ConnectRequest, wire: Wire): Promise<Connection> {
    const { connector } = this.backend;
    const socket = new SetupSocket(raw, request.signal);
    let pending: PendingEndpoint | undefined;
    try {
      pending = await connector.dial(socket, (info, ends) => this.open(info, ends, wire));
      socket.handTo(pending.endpoint);
    } catch (cause) {
      const error = callFailed('set-up', cause);
      socket.reset();
      pending?.endpoint.abort(error);
      if (!(error instanceof RefusedError)) throw error;
      connector.portFor(socket.ends.local.address);
      throw socketError(error.code, 'connect', request, {
        detail: `the peer said: ${error.message}`,
        hint: error.hint,
      });
    }
    const { endpoint } = pending;
    // The deadline may come before the device gives up, and its error knows nothing of the path.
    request.signal.addEventListener('abort', () => {
      const { reason } = request.signal;
      if (reason.code === 'ETIMEDOUT') reason.message += `; set-up passed, but no RDMA packet did ${endpoint.path}`;
    });
    endpoint.start();
    return this.established(pending, request.allowHalfOpen, request.signal);
  }

  protected established(
    { endpoint, ends }: PendingEndpoint,
    allowHalfOpen: boolean,
    signal: AbortSignal,
  ): Promise<Connection> {
    return new Promise((resolve, reject) => {
      const abort = (): void => endpoint.abort(signal.reason);
      if (signal.aborted) abort();
      signal.addEventListener('abort', abort);
      // The connection inherits this context, and the poller's is that of whichever connection woke it.
      const context = new AsyncResource('verbline.SetUp');
      const check = (): void => {
        if (!endpoint.isEstablished && !endpoint.failure) return;
        signal.removeEventListener('abort', abort);
        if (!endpoint.isEstablished || signal.aborted) {
          reject(endpoint.failure);
          return;
        }
        const socket = new PipeSocket(endpoint, { type: this.backend.type, ...ends, allowHalfOpen });
        resolve(endpoint instanceof RegionEndpoint ? Object.assign(socket, { [ONE_SIDED]: endpoint }) : socket);
      };
      endpoint.onChange = () => context.runInAsyncScope(check);
      endpoint.wake();
    });
  }

  #checkHello(hello: Buffer): void {
    checkRecord(Kind.hello, PREFIX_BYTES, hello);
    const theirs = decodeText(Kind.hello, hello);
    if (theirs === this.#name) return;
    const message = `The dialer has ${theirs}, and the listener ${this.#name}`;
    throw new VerblineError('ERR_VERBLINE_TYPE_MISMATCH', message, { hint: SAME_TYPE_HINT });
  }

  #noteRefusal({ ends: { remote } }: SetupSocket, error: VerblineError): void {
    this.refused++;
    publishRefusal({ type: this.backend.type, host: remote.address, port: remote.port, error });
    if (!OUR_FAULTS.test(error.code)) return;
    this.warnOnce(error.code, `A peer was refused. ${error.message}`, error.hint);
  }
}

/** Ceph's wire, which stays as Ceph has it. */
class CephDriver extends VerbsDriver {
  /** In a list it is dialled by itself. */
  override readonly inBand = undefined;
  override timeoutHint =
    "Check that Ceph's daemon has the same ms_type, ms_async_rdma_type and ms_async_rdma_cm, and that no firewall drops the traffic.";

  override async connect(request: ConnectRequest): Promise<Connection> {
    const { connector, provider } = this.backend;
    const wire = cephWire(connector.usesCm);
    const dialTcp = (tcp: ConnectRequest) => provider.dialTcp(tcp, { noDelay: true });
    if (!connector.dialAlone) return this.join(await this.explainDial(request, dialTcp), request, wire);
    const pending = await connector.dialAlone(request, (info, ends) => this.open(info, ends, wire));
    pending.endpoint.start();
    return this.established(pending, request.allowHalfOpen, request.signal);
  }

  override async listen(): Promise<never> {
    throw new VerblineError('ERR_VERBLINE_DIAL_ONLY', 'With ms_async_rdma_wire = ceph, a transport can only dial', {
      hint: "Remove the setting. verbline/ceph chooses Ceph's wire by itself, for its own connections alone.",
    });
  }
}
