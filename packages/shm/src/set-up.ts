// What the two ends of a set-up have in common.
import type { AddressInfo } from 'node:net';
import type { Connection, Warning } from '@verbline/core';
import { PipeSocket } from '@verbline/core/internal';
import type { Handle } from '@verbline/native';
import { ShmPipe } from './pipe.js';

export const TYPE = 'async+shm';

/** The word with which a listener answers a dial. That of a redirect has the port in its upper half. */
export const Status = { accepted: 0, otherUser: 1, noResources: 2, badAddress: 3, redirect: 4 } as const;

export interface SetUpOptions {
  ringBytes: number;
  pollingMicroseconds: number;
  allowedUids: ReadonlySet<number>;
  warn(warning: Warning): void;
}

export const ownUid = (): number => process.geteuid?.() ?? 0;

/** Any user can take an abstract name or dial it, so each end checks the other. */
export function isTrusted(uid: number, { allowedUids }: SetUpOptions): boolean {
  return uid === 0 || uid === ownUid() || allowedUids.has(uid);
}

export function trustHint(uid: number, where: string): string {
  return `Run both ends as one user or, if user ${uid} is trusted, add ${uid} to ms_async_shm_allowed_uids ${where}.`;
}

export function createConnection(
  socket: Handle,
  ends: { local: AddressInfo; remote: AddressInfo; allowHalfOpen: boolean },
  { pollingMicroseconds }: SetUpOptions,
): Connection {
  const pipe = new ShmPipe(socket, { host: ends.remote.address, port: ends.remote.port }, pollingMicroseconds);
  return new PipeSocket(pipe, { type: TYPE, ...ends });
}
