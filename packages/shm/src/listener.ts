import { AsyncResource } from 'node:async_hooks';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { type AddressInfo, isIPv4 } from 'node:net';
import { type Acceptor, type Connection, formatAddress, type ListenRequest } from '@verbline/core';
import { addressInfo, errorCode, socketError } from '@verbline/core/internal';
import type { Handle } from '@verbline/native';
import { addon } from './addon.js';
import { canonical, drawPorts, listenerName, overlapsAnother, parseDiallerName } from './names.js';
import { type PollTarget, poller } from './poller.js';
import { createConnection, isTrusted, type SetUpOptions, Status, TYPE, trustHint } from './set-up.js';

const FIRST_UNPRIVILEGED_PORT = 1024;
const ACCEPTS_EACH_TURN = 32;
/** A lack of descriptors has no event that ends it. */
const ACCEPT_RETRY_MILLISECONDS = 100;

export async function listen(request: ListenRequest, options: SetUpOptions): Promise<Acceptor> {
  const { host, port } = request;
  try {
    await checkBind(host, port);
    for (const candidate of port === 0 ? drawPorts() : [port]) {
      try {
        return new ShmAcceptor(addressInfo(canonical(host), candidate), request, options);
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

/** A dialler's name says all that is needed, so a dial is answered as it is accepted and none is ever left pending. */
class ShmAcceptor implements Acceptor, PollTarget {
  readonly address: AddressInfo;
  awaitsNotify = false;
  readonly notify = AsyncResource.bind(() => this.#acceptSome());
  readonly #request: ListenRequest;
  readonly #options: SetUpOptions;
  #socket: Handle | undefined;
  #retry: NodeJS.Timeout | undefined;
  #keepsAlive = false;

  constructor(address: AddressInfo, request: ListenRequest, options: SetUpOptions) {
    this.address = address;
    this.#request = request;
    this.#options = options;
    this.#socket = poller.add(this, (set) => addon().listen(set, listenerName(address.address, address.port)));
    try {
      // After binding, so that two listeners which start together cannot both miss the other.
      if (overlapsAnother(address.address, address.port)) throw socketError('EADDRINUSE', 'listen', request);
    } catch (error) {
      poller.close(this.#socket);
      throw error;
    }
    this.ref();
  }

  ref(): void {
    this.#setRef(this.#socket !== undefined);
  }

  unref(): void {
    this.#setRef(false);
  }

  async close(): Promise<void> {
    this.unref();
    clearTimeout(this.#retry);
    if (this.#socket !== undefined) poller.close(this.#socket);
    this.#socket = undefined;
  }

  #setRef(keepsAlive: boolean): void {
    if (keepsAlive !== this.#keepsAlive) poller.addRef(keepsAlive ? 1 : -1);
    this.#keepsAlive = keepsAlive;
  }

  #acceptSome(): void {
    for (let left = ACCEPTS_EACH_TURN; left > 0; left--) {
      const socket = this.#accept();
      if (socket === undefined) return;
      const connection = this.#answer(socket);
      if (connection) this.#request.onConnection(connection);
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
      native.sendRefusal(socket, status);
      poller.close(socket);
    };
    const uid = native.peerUid(socket);
    if (!isTrusted(uid, this.#options)) {
      refuse(Status.otherUser);
      this.#warn(`refused a process of user ${uid}`, trustHint(uid, 'at this end'));
      return undefined;
    }
    try {
      const dialler = parseDiallerName(native.peerName(socket), this.address.address);
      if (!dialler) return refuse(Status.badAddress);
      native.sendRings(socket, this.#options.ringBytes);
      const local = this.#asSeenHere(dialler.target, this.address.port);
      const remote = this.#asSeenHere(dialler.source.address, dialler.source.port);
      return createConnection(socket, { local, remote, allowHalfOpen: this.#request.allowHalfOpen }, this.#options);
    } catch (error) {
      refuse(Status.noResources);
      // EPIPE is a dialler that has given up.
      if (errorCode(error) !== 'EPIPE') this.#warnOfLack(error);
      return undefined;
    }
  }

  /** As on TCP, an IPv6 listener sees IPv4 addresses mapped. */
  #asSeenHere(address: string, port: number): AddressInfo {
    return addressInfo(this.address.family === 'IPv6' && isIPv4(address) ? `::ffff:${address}` : address, port);
  }

  #warnOfLack(error: unknown): void {
    const hint = 'Raise the limit on open files (`ulimit -n`) or on mappings (vm.max_map_count), or free memory.';
    this.#warn(`cannot accept: ${(error as Error).message}`, hint);
  }

  #warn(what: string, hint: string): void {
    const where = formatAddress({ host: this.address.address, port: this.address.port });
    this.#options.warn({ code: 'VERBLINE_REFUSED', message: `The ${TYPE} listener on ${where} ${what}`, hint });
  }
}
