import { AsyncResource } from 'node:async_hooks';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection, ConnectRequest } from '@verbline/core';
import {
  addressInfo,
  dialWithRedirect,
  errorCode,
  OtherHostError,
  Redirect,
  socketError,
} from '@verbline/core/internal';
import type { Handle } from '@verbline/native';
import { addon } from './addon.js';
import { destination, diallerName, isOwnAddress, listenerName, servingAddresses, sourcePorts } from './names.js';
import { poller, type SocketOwner } from './poller.js';
import { createConnection, isTrusted, ownUid, type SetUpOptions, Status, TYPE, trustHint } from './set-up.js';

/** A full backlog has no event that ends it. */
const BACKLOG_RETRY_MILLISECONDS = 10;

type Details = Parameters<typeof socketError>[3];

export function dial(request: ConnectRequest, options: SetUpOptions): Promise<Connection> {
  return dialWithRedirect(TYPE, request, ({ port }) => dialPort(request, port, options));
}

/** `listenerPort` differs from the request's after a redirect. */
async function dialPort(request: ConnectRequest, listenerPort: number, options: SetUpOptions): Promise<Connection> {
  const { host, port, signal, localAddress, localPort, allowHalfOpen } = request;
  const failure = (code: string, details?: Details) => socketError(code, 'connect', { host, port }, details);
  const target = destination(host);
  const source = localAddress === undefined ? target : destination(localAddress);
  if (!isOwnAddress(target)) throw new OtherHostError(TYPE, request);
  if (source !== target && !isOwnAddress(source)) throw socketError('EADDRNOTAVAIL', 'bind', { host: source, port: 0 });

  const reply = new PendingReply();
  let socket: Handle | undefined;
  try {
    const attempt = () => connect(reply, addressInfo(source, localPort ?? 0), target, listenerPort);
    let connected = attempt();
    for (; !connected; connected = attempt()) await sleep(BACKLOG_RETRY_MILLISECONDS, undefined, { signal });
    socket = connected.socket;
    const uid = addon().peerUid(socket);
    if (!isTrusted(uid, options)) {
      throw failure('EACCES', { detail: `the listener belongs to user ${uid}`, hint: trustHint(uid, 'at this end') });
    }
    const ends = { local: connected.local, remote: addressInfo(target, port), allowHalfOpen };
    return await reply.wait(socket, signal, (status) => {
      if ((status & 0xffff) === Status.redirect) throw new Redirect(status >>> 16);
      if (status !== Status.accepted) throw failure(...refusal(status));
      return createConnection(connected.socket, ends, options);
    });
  } catch (error) {
    if (socket !== undefined) poller.close(socket);
    const code = errorCode(error);
    if (signal.aborted || code === undefined || 'hint' in (error as Error)) throw error;
    const hint = code === 'EPROTO' ? `Stop the program that has this port's name; \`ss -xlp\` shows it.` : undefined;
    throw failure(code, { cause: error, hint });
  }
}

/** Gives nothing while the listener's backlog is full. */
function connect(
  reply: SocketOwner,
  source: AddressInfo,
  target: string,
  port: number,
): { socket: Handle; local: AddressInfo } | undefined {
  let failure: unknown;
  for (const listening of servingAddresses(target)) {
    for (const sourcePort of source.port > 0 ? [source.port] : sourcePorts()) {
      const local = { ...source, port: sourcePort };
      const names = [diallerName(local, target), listenerName(listening, port)] as const;
      try {
        const socket = poller.add(reply, (set) => addon().connect(set, ...names));
        return socket === undefined ? undefined : { socket, local };
      } catch (error) {
        failure = error;
        if (errorCode(error) !== 'EADDRINUSE') break;
      }
    }
    if (errorCode(failure) !== 'ECONNREFUSED') break;
  }
  throw failure;
}

function refusal(status: number): [code: string, details: Details] {
  if (status === Status.otherUser) {
    const uid = ownUid();
    return ['EACCES', { detail: `the listener does not allow user ${uid}`, hint: trustHint(uid, 'at the listener') }];
  }
  const detail = status === Status.noResources ? 'is out of descriptors or memory' : 'does not serve this address';
  return ['ECONNREFUSED', { detail: `the listener ${detail}`, hint: "Look at the listener's warnings." }];
}

class PendingReply implements SocketOwner {
  awaitsNotify = false;
  notify: () => void = () => {};

  /** `take` is called at once with the status, since the socket's next event may be the connection's. */
  wait(socket: Handle, signal: AbortSignal, take: (status: number) => Connection): Promise<Connection> {
    return new Promise((resolve, reject) => {
      const fail = (error: unknown): void => {
        this.notify = () => {};
        reject(error);
      };
      signal.addEventListener('abort', () => fail(signal.reason), { once: true });
      this.notify = AsyncResource.bind(() => {
        try {
          const status = addon().receiveRings(socket);
          if (status !== undefined) resolve(take(status));
        } catch (error) {
          fail(error);
        }
      });
    });
  }
}
