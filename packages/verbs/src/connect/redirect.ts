// The dialler's side of a port that the workers of node:cluster share under rdma-cm.
import { setTimeout as delay } from 'node:timers/promises';
import { type ConnectRequest, formatAddress, VerblineError } from '@verbline/core';
import { errorCode } from '@verbline/core/internal';
import type { PendingEndpoint } from './connector.js';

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
export async function dialWithRedirect(
  request: ConnectRequest,
  dial: (request: ConnectRequest, followsRedirect: boolean) => Promise<PendingEndpoint>,
): Promise<PendingEndpoint> {
  const key = formatAddress(request);
  const follow = async (answer: unknown): Promise<PendingEndpoint> => {
    if (!(answer instanceof Redirect)) throw answer;
    if (sharedPorts.size >= MAX_REMEMBERED) sharedPorts.clear();
    sharedPorts.add(key);
    const pending = await dial({ ...request, port: answer.to }, false);
    pending.ends.remote.port = request.port;
    return pending;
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
