import { AsyncResource } from 'node:async_hooks';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { type AddressInfo, isIPv4 } from 'node:net';
import { type Acceptor, type Connection, formatAddress, type ListenRequest } from '@verbline/core';
import { addressInfo, canonicalAddress } from '@verbline/core/util/address';
import { errorCode, socketError } from '@verbline/core/util/errors';
import type { Handle } from '@verbline/native';
import { addon } from './addon.js';
import { drawPorts, listenerName, overlapsAnother, parseDialerName } from './names.js';
import { poller, type SocketOwner } from './poller.js';
import { createConnection, isTrusted, type SetUpOptions, Status, TYPE, trustHint } from './set-up.js';

const FIRST_UNPRIVILEGED_PORT = 1024;
const ACCEPTS_EACH_TURN = 32;
/** A lack of descriptors has no event that ends it. */
const ACCEPT_RETRY_MILLISECONDS = 100;

type Service = SetUpOptions & Pick<ListenRequest, 'allowHalfOpen' | 'onConnection'>;

export async function listen(request: ListenRequest, options: SetUpOptions): Promise<Acceptor> {
  try {
    await checkBind(request.host, request.port);
    for (const port of request.port === 0 ? drawPorts() : [request.port]) {
      try {
        return new ShmListener(addressInfo(canonicalAddress(request.host), port), { ...options, ...request });
      } catch (error) {
        if (errorCode(error) !== 'EADDRINUSE') throw error;
      }
    }
  } catch (error) {
    throw socketError(errorCode(error) ?? 'EINVAL', 'listen', request, { cause: error });
  }
  throw socketError('EADDRINUSE', 'listen', request);
}

/** Fails where TCP would, on another host's address or a privileged port. It asks with UDP, to take no TCP port. */
async function checkBind(host: string, port: number): Promise<void> {
  const probe = createSocket(isIPv4(host) ? 'udp4' : 'udp6');
  try {
    const listening = once(probe, 'listening');
    probe.bind({ address: host, port: port < FIRST_UNPRIVILEGED_PORT ? port : 0, exclusive: true });
    await listening;
  } catch (error) {
    if (errorCode(error) !== 'EADDRINUSE') throw error;
  } finally {
    probe.close();
  }
}

/** A dialer's name says all that is needed, so a dial is answered as it is accepted and none is ever left pending. */
class ShmListener implements Acceptor, SocketOwner {
  awaitsNotify = false;
  readonly notify = AsyncResource.bind(() => this.#acceptSome());
  readonly ref = (): void => this.#setRef(true);
  readonly unref = (): void => this.#setRef(false);
  readonly address: AddressInfo;
  readonly #service: Service;
  #socket: Handle | undefined;
  #retry: NodeJS.Timeout | undefined;
  #keepsAlive = false;

  constructor(address: AddressInfo, service: Service) {
    this.address = address;
    this.#service = service;
    const { address: host, port } = address;
    this.#socket = poller.add(this, (set) => addon().listen(set, listenerName(host, port)));
    try {
      // After binding, so that two listeners which start together cannot both miss the other.
      if (overlapsAnother(host, port)) throw socketError('EADDRINUSE', 'listen', { host, port });
    } catch (error) {
      void this.close();
      throw error;
    }
    this.ref();
  }

  #setRef(keepsAlive: boolean): void {
    if (keepsAlive === this.#keepsAlive || this.#socket === undefined) return;
    this.#keepsAlive = keepsAlive;
    poller.addRef(keepsAlive ? 1 : -1);
  }

  async close(): Promise<void> {
    this.unref();
    clearTimeout(this.#retry);
    if (this.#socket !== undefined) poller.close(this.#socket);
    this.#socket = undefined;
  }

  #acceptSome(): void {
    for (let left = ACCEPTS_EACH_TURN; left > 0; left--) {
      const socket = this.#accept();
      if (socket === undefined) return;
      const connection = this.#answer(socket);
      if (connection) this.#service.onConnection(connection);
    }
    if (this.#socket !== undefined) poller.atNextTurn(() => poller.requestNotify(this));
  }

  #accept(): Handle | undefined {
    try {
      return this.#socket === undefined ? undefined : addon().accept(this.#socket);
    } catch (error) {
      this.#warnOfLack(error);
      clearTimeout(this.#retry);
      this.#retry = setTimeout(() => poller.requestNotify(this), ACCEPT_RETRY_MILLISECONDS).unref();
      return undefined;
    }
  }

  #answer(socket: Handle): Connection | undefined {
    const native = addon();
    const refuse = (status: number): undefined => {
      native.sendStatus(socket, status);
      poller.close(socket);
    };
    const uid = native.peerUid(socket);
    if (!isTrusted(uid, this.#service)) {
      refuse(Status.otherUser);
      this.#warn(`refused a process of user ${uid}`, trustHint(uid, 'at this end'));
      return undefined;
    }
    try {
      const dialer = parseDialerName(native.peerName(socket), this.address.address);
      if (!dialer) return refuse(Status.badAddress);
      native.sendRings(socket, this.#service.ringBytes, false);
      const local = this.#asSeenHere(dialer.target, this.address.port);
      const remote = this.#asSeenHere(dialer.source.address, dialer.source.port);
      return createConnection(socket, { local, remote }, this.#service.allowHalfOpen, this.#service);
    } catch (error) {
      refuse(Status.noResources);
      // EPIPE is a dialer that has given up.
      if (errorCode(error) !== 'EPIPE') this.#warnOfLack(error);
      return undefined;
    }
  }

  /** As on TCP, an IPv6 listener sees IPv4 addresses mapped. */
  #asSeenHere(address: string, port: number): AddressInfo {
    return addressInfo(this.address.family === 'IPv6' && isIPv4(address) ? `::ffff:${address}` : address, port);
  }

  #warnOfLack(error: unknown): void {
    const hint =
      errorCode(error) === 'EFBIG'
        ? 'Raise the limit on the size of files (`ulimit -f`) above twice ms_async_shm_ring_size, or lower that.'
        : 'Raise the limit on open files (`ulimit -n`) or on mappings (vm.max_map_count), or free memory.';
    this.#warn(`cannot accept: ${(error as Error).message}`, hint);
  }

  #warn(what: string, hint: string): void {
    const where = formatAddress({ host: this.address.address, port: this.address.port });
    this.#service.context.warn({ code: 'VERBLINE_REFUSED', message: `The ${TYPE} listener on ${where} ${what}`, hint });
  }
}
