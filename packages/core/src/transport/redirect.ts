// The dialler's side of a port that the workers of node:cluster share by `listenShared`.
import { setTimeout as delay } from 'node:timers/promises';
import type { ConnectRequest } from '../backend/backend.js';
import { formatAddress } from '../util/address.js';
import { errorCode, VerblineError } from '../util/errors.js';

/** Milliseconds for which a shared port may refuse while it passes to another worker, and between attempts. */
const TAKEOVER_TIME = 2000;
const RETRY_DELAY = 10;
const MAX_REMEMBERED = 1024;

/** The addresses that have redirected a dial. */
const sharedPorts = new Set<string>();

/** The listener's answer that another port of its host will take the connection. */
export class Redirect extends VerblineError {
  constructor(readonly to: number) {
    super('ECONNREFUSED', `The peer redirected the connection to port ${to}, unasked`, { hint: 'Upgrade both ends.' });
  }
}

/** Follows one redirect. Where the port is known to be shared, it dials again if the worker that it met has gone. */
export async function dialWithRedirect<Dialled>(
  portSpace: string,
  request: ConnectRequest,
  dial: (request: ConnectRequest, followsRedirect: boolean) => Promise<Dialled>,
): Promise<Dialled> {
  const key = `${portSpace} ${formatAddress(request)}`;
  const follow = async (answer: unknown): Promise<Dialled> => {
    if (!(answer instanceof Redirect)) throw answer;
    if (sharedPorts.size >= MAX_REMEMBERED) sharedPorts.clear();
    sharedPorts.add(key);
    return dial({ ...request, port: answer.to }, false);
  };
  let deadline: number | undefined;
  for (;;) {
    const wasShared = sharedPorts.has(key);
    try {
      return await dial(request, true).catch(follow);
    } catch (error) {
      const isGone = errorCode(error) === 'ECONNREFUSED' || errorCode(error) === 'ECONNRESET';
      if (!isGone || request.signal.aborted || !(wasShared || sharedPorts.has(key))) throw error;
      deadline ??= performance.now() + TAKEOVER_TIME;
      if (performance.now() > deadline) sharedPorts.delete(key);
      if (!sharedPorts.has(key)) throw error;
      await delay(RETRY_DELAY);
    }
  }
}
