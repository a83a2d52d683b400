import type { LookupAddress } from 'node:dns';
import type { LookupFunction, Socket } from 'node:net';
import type { Connection, Transport } from '@verbline/core';
import { addressInfo, errorCode, socketError } from '@verbline/core/lean';
import { attachConnection, type SocketInternals, StreamHandle, statusOf } from '@verbline/core/net';

interface ConnectRequest {
  addressType: number;
  oncomplete(status: number, handle: unknown, request: ConnectRequest, readable: boolean, writable: boolean): void;
}

/** A handle that dials through a transport when Node's own `connect` asks it to. */
export class DialHandle extends StreamHandle {
  /** The further addresses of the host's name. The transport tries them, since TLS cannot change its handle. */
  others: LookupAddress[] = [];
  readonly #transport: Transport;
  readonly #timeout: number | undefined;
  #local: { localAddress: string; localPort: number } | undefined;
  #dial: AbortController | undefined;

  constructor(transport: Transport, timeout?: number) {
    super();
    this.#transport = transport;
    this.#timeout = timeout;
  }

  bind(localAddress: string, localPort = 0): number {
    this.#local = { localAddress, localPort };
    return 0;
  }

  connect(request: ConnectRequest, address: string, port: number): number {
    if (this.#dial) return statusOf(this.connection ? 'EISCONN' : 'EALREADY');
    if (port === 0) return statusOf('ECONNREFUSED');
    this.#dial = new AbortController();
    const socket = this.socket as Socket & SocketInternals & { _host: string | null };
    // A program may vet the addresses as they are announced, and destroy the socket.
    for (const other of this.others) socket.emit('lookup', null, other.address, other.family, socket._host);
    const addresses = [{ address, family: request.addressType }, ...this.others];
    const lookup: LookupFunction = (_name, _options, callback) => callback(null, addresses);
    const host = this.others.length > 0 ? (socket._host as string) : address.replace(/^::ffff:(?=\d+\.)/i, '');
    const { localAddress, localPort } = this.#local ?? {};
    const options = {
      localAddress,
      localPort,
      lookup,
      allowHalfOpen: true,
      timeout: this.#timeout,
      signal: this.#dial.signal,
    };
    const onConnect = (connection: Connection): void => {
      if (this.isClosing()) return void connection.destroy();
      if (localPort && connection.localPort !== localPort) {
        const [detail, hint] = [`${connection.type} chooses its local port itself`, 'Leave localPort out.'];
        connection.on('error', () => {}).destroy();
        onError(socketError('EINVAL', 'bind', { host: localAddress ?? '', port: localPort }, { detail, hint }));
        return;
      }
      attachConnection(this, connection);
      request.oncomplete(0, socket._handle, request, true, true);
    };
    // Not through the request, which can carry a number and no reason or hint.
    const onError = (error: Error): void => {
      if (this.isClosing()) return;
      Object.assign(error, { errno: (error as NodeJS.ErrnoException).errno ?? statusOf(errorCode(error), 'EIO') });
      socket.emit('connectionAttemptFailed', address, port, request.addressType, error);
      socket.destroy(error);
    };
    // In a tick, so that a listener that throws is an uncaught exception and not a rejection.
    this.#transport.connect({ ...options, host, port }).then(
      (connection) => process.nextTick(onConnect, connection),
      (error) => process.nextTick(onError, error),
    );
    return 0;
  }

  bind6(localAddress: string, localPort?: number): number {
    return this.bind(localAddress, localPort);
  }

  connect6(request: ConnectRequest, address: string, port: number): number {
    return this.connect(request, address, port);
  }

  override getsockname(out: object): number {
    if (this.connection || !this.#local) return super.getsockname(out);
    Object.assign(out, addressInfo(this.#local.localAddress, this.#local.localPort));
    return 0;
  }

  override close(callback?: () => void): void {
    super.close(callback);
    if (!this.connection) this.#dial?.abort();
  }
}
