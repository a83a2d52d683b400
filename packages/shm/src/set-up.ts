// What the two ends of a set-up have in common.
import { AsyncResource } from 'node:async_hooks';
import { readFileSync } from 'node:fs';
import type { BackendContext, Connection } from '@verbline/core';
import type { Ends } from '@verbline/core/move/contract';
import { PipeSocket } from '@verbline/core/socket/pipe-socket';
import type { HostPort } from '@verbline/core/util/address';
import { onAbort } from '@verbline/core/util/deadline';
import { ignore, socketError } from '@verbline/core/util/errors';
import type { Handle } from '@verbline/native';
import { addon } from './addon.js';
import { ShmPipe } from './pipe.js';
import { poller } from './poller.js';

export const TYPE = 'async+shm';

/** The word with which a listener answers a dial. */
export const Status = { accepted: 0, otherUser: 1, noResources: 2, badAddress: 3 } as const;

export interface SetUpOptions {
  ringBytes: number;
  pollingMicroseconds: number;
  allowedUids: ReadonlySet<number>;
  context: BackendContext;
}

const ownUid = (): number => process.geteuid?.() ?? 0;

let unmappedUid: number | undefined;

/** The id that Linux reports for every user whom this namespace does not map, or -1 if it maps all. */
function findUnmappedUid(): number {
  try {
    const mapsAll = /^\s*0\s+0\s+4294967295/.test(readFileSync('/proc/self/uid_map', 'latin1'));
    return mapsAll ? -1 : Number(readFileSync('/proc/sys/kernel/overflowuid', 'latin1'));
  } catch {
    return -1;
  }
}

/** Any user can take an abstract name or dial it, so each end checks the other. */
export function isTrusted(uid: number, { allowedUids }: SetUpOptions): boolean {
  unmappedUid ??= findUnmappedUid();
  return uid !== unmappedUid && (uid === 0 || uid === ownUid() || allowedUids.has(uid));
}

export function trustHint(uid: number, where: string): string {
  if (uid === unmappedUid) return `Run both ends as a user that their user namespaces map, and not as ${uid}.`;
  return `Run both ends as one user or, if user ${uid} is trusted, add ${uid} to ms_async_shm_allowed_uids ${where}.`;
}

export const sockets = new WeakMap<Connection, Handle>();

export function createConnection(
  socket: Handle,
  ends: Ends,
  allowHalfOpen: boolean,
  options: SetUpOptions,
): Connection {
  const pipe = new ShmPipe(socket, { host: ends.remote.address, port: ends.remote.port }, options.pollingMicroseconds);
  const connection = new PipeSocket(pipe, { type: TYPE, local: ends.local, remote: ends.remote, allowHalfOpen });
  sockets.set(connection, socket);
  return connection;
}

/**
 * Owns a socket until its peer's status has come. `take` is called at once with that, since the socket's next event may be the
 * connection's. A failure closes the socket.
 */
export function awaitStatus(socket: Handle, signal: AbortSignal, take: (status: number) => Connection) {
  return new Promise<Connection>((resolve, reject) => {
    const fail = (error: unknown): void => {
      stopFollowing();
      owner.notify = ignore;
      poller.close(socket);
      reject(error);
    };
    const stopFollowing = onAbort(signal, () => fail(signal.reason));
    const notify = AsyncResource.bind(() => {
      try {
        signal.throwIfAborted();
        const status = addon().receiveStatus(socket);
        if (status === undefined) return;
        resolve(take(status));
        stopFollowing();
        owner.notify = ignore;
      } catch (error) {
        fail(error);
      }
    });
    const owner = { awaitsNotify: false, notify };
    poller.assign(socket, owner);
    poller.requestNotify(owner);
  });
}

type Dial = HostPort & { signal: AbortSignal };

/** At the dialing end: takes the rings that the listener sends, if it is trusted. */
export async function takeRings(socket: Handle, peer: Dial, options: SetUpOptions, take: () => Connection) {
  const uid = addon().peerUid(socket);
  if (!isTrusted(uid, options)) {
    poller.close(socket);
    const details = { detail: `the listener belongs to user ${uid}`, hint: trustHint(uid, 'at this end') };
    throw socketError('EACCES', 'connect', peer, details);
  }
  return awaitStatus(socket, peer.signal, (status) => {
    if (status !== Status.accepted) throw refusal(status, peer);
    return take();
  });
}

function refusal(status: number, peer: HostPort): Error {
  if (status === Status.otherUser) {
    const uid = ownUid();
    const details = { detail: `the listener does not allow user ${uid}`, hint: trustHint(uid, 'at the listener') };
    return socketError('EACCES', 'connect', peer, details);
  }
  const detail = status === Status.noResources ? 'is out of descriptors or memory' : 'does not serve this address';
  return socketError('ECONNREFUSED', 'connect', peer, {
    detail: `the listener ${detail}`,
    hint: "Look at the listener's warnings.",
  });
}

/** Gives an error of the addon's the peer and a hint. */
export function explained(error: unknown, peer: HostPort): Error {
  const { code, hint } = error as { code?: string; hint?: string };
  if (code === undefined || hint !== undefined) return error as Error;
  const remedy = code === 'EPROTO' ? `Stop the program that has this port's name; \`ss -xlp\` shows it.` : undefined;
  return socketError(code, 'connect', peer, { cause: error, hint: remedy });
}
