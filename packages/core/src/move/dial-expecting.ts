import type { Socket } from 'node:net';
import type { ConnectRequest } from '../backend/backend.js';
import { dialTcp, type TcpOptions } from '../transport/tcp.js';
import { addressInfo, dialledAddress } from '../util/address.js';
import { errorCode } from '../util/errors.js';
import { drawSourcePort } from './call-back.js';
import type { Expectation, OnHost } from './contract.js';

const MAX_PORT_DRAWS = 16;

/** Dials by TCP from a port at which `expect` waits for the accepting process. The caller closes what that gives. */
export async function dialExpecting<Waiting extends { close(): void }>(
  request: ConnectRequest,
  options: TcpOptions,
  expect: (port: number) => Waiting,
  dial = dialTcp,
): Promise<{ socket: Socket; waiting: Waiting | undefined }> {
  for (let draw = 1; ; draw++) {
    // Among so many taken ports, the kernel's own choice is the last resort.
    const localPort = request.localPort || (draw < MAX_PORT_DRAWS ? drawSourcePort() : undefined);
    let waiting: Waiting | undefined;
    const onBound = (): void => {
      if (localPort) waiting = expect(localPort);
    };
    try {
      return { socket: await dial({ ...request, localPort }, { ...options, onBound }), waiting };
    } catch (error) {
      waiting?.close();
      const isTaken = errorCode(error) === 'EADDRINUSE' || errorCode(error) === 'EADDRNOTAVAIL';
      if (!isTaken || request.localPort || !localPort) throw error;
    }
  }
}

/** Throws if a moved connection has these ends. Any other failure to wait shows as the outcome of the move. */
export function expectOnHost(driver: OnHost, request: ConnectRequest, port: number): Expectation {
  const local = addressInfo(request.localAddress as string, port);
  const remote = addressInfo(dialledAddress(request.host), request.port);
  try {
    return driver.expect({ local, remote }, request.allowHalfOpen);
  } catch (error) {
    if (errorCode(error) === 'EADDRNOTAVAIL') throw error;
    return { called: Promise.resolve(async () => error as Error), close() {} };
  }
}
