import { randomFillSync } from 'node:crypto';
import type { AddressInfo } from 'node:net';
import { isLoopback, usableAddress } from '@verbline/core/util/address';
import { errorCode, socketError } from '@verbline/core/util/errors';
import type { CmEvent } from '../device/cm.js';
import { callFailed } from '../device/errors.js';
import type { PortInfo } from '../device/provider.js';
import { checkRecord, encodeText, Kind, PREFIX_BYTES, withPrefix } from '../protocol/records.js';
import { parsePortRange } from '../settings.js';
import { type CmHandle, SharedCmChannel } from './cm-channel.js';
import { attach, parametersOf, watch } from './cm-endpoint.js';
import { cmCallError, peerGaveUp } from './cm-errors.js';
import type { CmRules } from './cm-rules.js';
import { type ConnectorAcceptor, LISTEN_BACKLOG, type OpenEndpoint, type PendingEndpoint } from './connector.js';
import type { PortResolver } from './port-resolver.js';
import type { SetupSocket } from './setup-socket.js';

const SECRET_BYTES = 16;
const SECRET_AT = PREFIX_BYTES + 2;
/** rdma-cm picks a free port without asking TCP, whose ports iWARP shares, so it may pick one that is taken. */
const TRIES_AT_ANY_PORT = 64;

export function decodeInvitation(record: Buffer): { port: number; secret: Buffer } {
  checkRecord(Kind.invitation, SECRET_AT + SECRET_BYTES, record);
  return { port: record.readUInt16LE(PREFIX_BYTES), secret: record.subarray(SECRET_AT, SECRET_AT + SECRET_BYTES) };
}

interface CmListener {
  handle: CmHandle;
  port: number;
  device: PortInfo;
}

/**
 * Listens by rdma-cm on each local address that peers reach by TCP, and takes only those whom it has invited there. A
 * listening id that fails, as when its address moves to another device, is replaced for the next peer.
 */
export class CmAcceptor implements ConnectorAcceptor {
  readonly #listeners = new Map<string, CmListener>();
  /** By their secrets, in hex. */
  readonly #invited = new Map<string, (handle: CmHandle, record: Buffer) => void>();

  constructor(
    private readonly resolver: PortResolver,
    private readonly rules: CmRules,
  ) {}

  bind(address: string): PortInfo {
    return this.#listenerOn(address).device;
  }

  accept(socket: SetupSocket, open: OpenEndpoint): Promise<PendingEndpoint> {
    const invitation = randomFillSync(withPrefix(Kind.invitation, SECRET_AT + SECRET_BYTES), SECRET_AT);
    invitation.writeUInt16LE(this.#listenerOn(socket.ends.local.address).port, PREFIX_BYTES);
    const secret = invitation.toString('hex', SECRET_AT);
    return new Promise<PendingEndpoint>((resolve, reject) => {
      socket.signal.throwIfAborted();
      socket.signal.addEventListener('abort', () => reject(socket.signal.reason));
      this.#invited.set(secret, (handle, record) => {
        try {
          resolve(this.#answer(handle, record, socket, open));
          this.#invited.delete(secret);
        } catch (error) {
          // A request that the driver has given up is followed by another.
          if (errorCode(error) !== 'ECONNRESET') reject(error);
        }
      });
      socket.send(invitation);
    }).finally(() => this.#invited.delete(secret));
  }

  close(): void {
    for (const { handle } of this.#listeners.values()) handle.release();
    this.#listeners.clear();
  }

  #answer(handle: CmHandle, record: Buffer, socket: SetupSocket, open: OpenEndpoint): PendingEndpoint {
    const { id } = handle;
    const { device, port } = id.binding();
    const { local, remote } = socket.ends;
    let pending: PendingEndpoint | undefined;
    try {
      socket.signal.throwIfAborted();
      pending = open(this.resolver.confirm(device as string, port, local.address), socket.ends, record);
      const { endpoint } = pending;
      attach(handle, pending, this.rules);
      endpoint.agree('request', record);
      this.rules.ready(id, endpoint, false);
      id.accept(parametersOf('accept', endpoint));
      watch(handle, endpoint);
      return pending;
    } catch (cause) {
      const peer = { host: remote.address, port: remote.port };
      const error = peerGaveUp('accept', peer, cause) ?? callFailed(device ?? 'rdma_cm', cause);
      refuse(handle, error.message);
      if (pending) pending.endpoint.abort(error);
      else handle.release();
      throw error;
    }
  }

  #listenerOn(address: string): CmListener {
    const host = usableAddress(address);
    SharedCmChannel.checkCredentials(this.resolver.provider);
    const known = this.#listeners.get(host);
    if (known) return known;
    const listener = this.#listenInRange(host);
    const { handle } = listener;
    handle.onLost = () => {
      this.#listeners.delete(host);
      handle.release();
    };
    handle.id.onEvent = ({ kind, requestId, data }: CmEvent) => {
      if (requestId) this.#requested(handle.channel.adopt(requestId), data);
      else if (kind === 'device-removal' || kind === 'address-change') handle.onLost(new Error(kind));
    };
    this.#listeners.set(host, listener);
    return listener;
  }

  #requested(handle: CmHandle, data: Buffer): void {
    const answer = this.#invited.get(data.toString('hex', 0, SECRET_BYTES));
    if (answer) answer(handle, data.subarray(SECRET_BYTES));
    else {
      refuse(handle, "This port takes only dials that began at a listener's TCP port");
      handle.release();
    }
  }

  #listenInRange(host: string): CmListener {
    const resolver = this.resolver;
    if (isLoopback(host) && !resolver.portBehind(host)) throw resolver.noDevice(host);
    const range = resolver.settings.ms_async_rdma_cm_ports;
    const [first, last] = parsePortRange(range) ?? [0, TRIES_AT_ANY_PORT - 1];
    let cause: unknown;
    for (let next = first; next <= last; next++) {
      let handle: CmHandle | undefined;
      try {
        handle = SharedCmChannel.createId(resolver.provider);
        handle.id.setTrafficClass(resolver.settings.ms_async_rdma_dscp);
        handle.id.listen(host, first && next, LISTEN_BACKLOG);
        const { device = '', port, local } = handle.id.binding();
        return { handle, port: (local as AddressInfo).port, device: resolver.confirm(device, port, host) };
      } catch (error) {
        handle?.release();
        if (errorCode(error) === 'ENODEV') throw resolver.noDevice(host);
        // rdma-cm says EADDRNOTAVAIL too, if a wildcard has the port.
        const isTaken = errorCode(error) === 'EADDRINUSE' || (first > 0 && errorCode(error) === 'EADDRNOTAVAIL');
        if (!isTaken) throw cmCallError('listen', { host, port: first && next }, error);
        cause = error;
      }
    }
    const hint = 'Widen ms_async_rdma_cm_ports: each listener of each process takes one port for each address.';
    const detail = `rdma-cm has no free port${range && ` in ${range}`}`;
    throw socketError('EADDRINUSE', 'listen', { host, port: first }, { detail, hint, cause });
  }
}

function refuse({ id }: CmHandle, reason: string): void {
  try {
    id.reject(encodeText(Kind.refuse, reason));
  } catch {
    // The peer has gone, or the accept got too far; destroying the id tells it all the same.
  }
}
