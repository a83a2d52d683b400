// Set-up for a connection that began as TCP. Its dialer waits at a name made of both ends, and the accepting process calls there.
import type { Connection } from '@verbline/core/api/contract';
import type { Ends, Expectation, Move, OnHost } from '@verbline/core/move/contract';
import { errorCode, socketError } from '@verbline/core/util/errors';
import type { Handle } from '@verbline/native';
import { addon } from './addon.js';
import { callBackName } from './names.js';
import { NOBODY, poller } from './poller.js';
import { awaitStatus, createConnection, explained, isTrusted, type SetUpOptions, Status, takeRings } from './set-up.js';

/** TCP frees the dialer's port at the move, so the acceptor's socket holds a name that keeps the pair of ends unique. */
const MOVED = '+';

export function expect(ends: Ends, allowHalfOpen: boolean, options: SetUpOptions): Expectation {
  const native = addon();
  const peer = { host: ends.remote.address, port: ends.remote.port };
  let listener: Handle | undefined;
  const move: Move = async (tcp, signal) => {
    try {
      const socket = native.accept(listener as Handle) as Handle;
      poller.assign(socket, NOBODY);
      const connection = await takeRings(socket, { ...peer, signal }, options, () => {
        // The caller takes a connection as moved only on this word, so until here either end may stay on TCP.
        if (!native.sendStatus(socket, Status.accepted)) throw socketError('ECONNRESET', 'connect', peer);
        return createConnection(socket, ends, allowHalfOpen, options);
      });
      tcp.on('error', () => {}).resetAndDestroy();
      return connection;
    } catch (error) {
      return explained(error, peer);
    }
  };
  let notify!: () => void;
  const called = new Promise<Move>((resolve) => {
    notify = () => resolve(move);
  });
  const name = callBackName(ends.local, ends.remote);
  const close = (): void => {
    if (listener !== undefined) poller.close(listener);
    listener = undefined;
  };
  listener = poller.add({ awaitsNotify: false, notify }, (set) => native.listen(set, name));
  try {
    poller.close(poller.add(NOBODY, (set) => native.listen(set, name + MOVED)));
  } catch (error) {
    close();
    throw errorCode(error) === 'EADDRINUSE' ? socketError('EADDRNOTAVAIL', 'connect', peer) : error;
  }
  return { called, close };
}

export function offer(ends: Ends, allowHalfOpen: boolean, options: SetUpOptions): ReturnType<OnHost['offer']> {
  const native = addon();
  const name = callBackName(ends.remote, ends.local);
  let socket = 0;
  try {
    socket = poller.add(NOBODY, (set) => native.connect(set, name, name + MOVED));
    if (socket <= 0) return undefined;
    if (isTrusted(native.peerUid(socket), options)) {
      native.sendRings(socket, options.ringBytes, true);
      const take = (): Connection => createConnection(socket, ends, allowHalfOpen, options);
      return (signal) => awaitStatus(socket, signal, take).catch(() => undefined);
    }
    native.sendStatus(socket, Status.otherUser);
  } catch {
    if (socket > 0) native.sendStatus(socket, Status.noResources);
  }
  if (socket > 0) poller.close(socket);
  return undefined;
}
