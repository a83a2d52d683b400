// Dials a listener that has a name of its own, and takes no TCP port.
import type { AddressInfo } from 'node:net';
import { constants } from 'node:os';
import type { Connection, ConnectRequest } from '@verbline/core';
import { addressInfo, dialledAddress, servingAddresses } from '@verbline/core/util/address';
import { errorCode, socketError } from '@verbline/core/util/errors';
import { setTimeout } from '@verbline/core/util/timers';
import type { Handle } from '@verbline/native';
import { addon } from './addon.js';
import { dialerName, listenerName, sourceFor, sourcePorts } from './names.js';
import { NOBODY, poller } from './poller.js';
import { createConnection, explained, type SetUpOptions, takeRings } from './set-up.js';

/** A full backlog has no event that ends it. */
const BACKLOG_RETRY_MILLISECONDS = 10;
const FULL = -constants.errno.EAGAIN;

/** For each listener whose backlog is full, the turn of the last dial that waits. Only the first of them tries. */
const lastTurns = new Map<string, Promise<unknown>>();

/** Gives nothing if there is no such listener. */
export async function dialOwn(request: ConnectRequest & { localAddress: string }, options: SetUpOptions) {
  const { port, signal, localPort, allowHalfOpen } = request;
  const [source, target] = [dialledAddress(request.localAddress), dialledAddress(request.host)];
  if (source !== target && !sourceFor(source)) throw socketError('EADDRNOTAVAIL', 'bind', { host: source, port: 0 });
  const local = addressInfo(source, 0);
  const attempt = (): Handle | undefined => {
    for (const listening of servingAddresses(target)) {
      const socket = connect(listenerName(listening, port), local, localPort, target);
      if (socket > 0 || socket === FULL) return socket;
    }
    return undefined;
  };
  try {
    const key = listenerName(target, port);
    let socket = lastTurns.has(key) ? FULL : attempt();
    if (socket === FULL) socket = await inTurn(key, attempt, signal);
    if (socket === undefined) return undefined;
    const ends = { local, remote: addressInfo(target, port) };
    const take = (): Connection => createConnection(socket, ends, allowHalfOpen, options);
    return await takeRings(socket, request, options, take);
  } catch (error) {
    throw signal.aborted ? error : explained(error, request);
  }
}

/** Sets the port of `local`. */
function connect(name: string, local: AddressInfo, wanted: number | undefined, target: string): Handle {
  let failure: unknown;
  for (local.port of wanted ? [wanted] : sourcePorts()) {
    try {
      return poller.add(NOBODY, (set) => addon().connect(set, name, dialerName(local, target)));
    } catch (error) {
      failure = error;
      if (errorCode(error) !== 'EADDRINUSE') break;
    }
  }
  throw failure;
}

function inTurn(key: string, attempt: () => Handle | undefined, signal: AbortSignal): Promise<Handle | undefined> {
  const tryUntilRoom = async (): Promise<Handle | undefined> => {
    while (!signal.aborted) {
      const socket = attempt();
      if (socket !== FULL) return socket;
      await new Promise((resolve) => setTimeout(resolve, BACKLOG_RETRY_MILLISECONDS));
    }
    return undefined;
  };
  const turn = Promise.resolve(lastTurns.get(key)).then(tryUntilRoom, tryUntilRoom);
  lastTurns.set(key, turn);
  return turn.finally(() => lastTurns.get(key) === turn && lastTurns.delete(key));
}
