import type { Connection, ConnectRequest } from '@verbline/core';
import { listenAndMove } from '@verbline/core/move/acceptor';
import { findOnHostAdvert } from '@verbline/core/move/advert';
import type { BuiltInDriver, OnHost } from '@verbline/core/move/contract';
import { dialExpecting, expectOnHost } from '@verbline/core/move/dial-expecting';
import { isWildcard } from '@verbline/core/util/address';
import { untilAborted } from '@verbline/core/util/deadline';
import { OtherHostError, socketError } from '@verbline/core/util/errors';
import { addon } from './addon.js';
import { expect, offer } from './call-back.js';
import { dialOwn } from './dial.js';
import { listen } from './listener.js';
import { sourceFor } from './names.js';
import { sharing } from './regions.js';
import { type SetUpOptions, TYPE } from './set-up.js';

export function createShmDriver(options: SetUpOptions): BuiltInDriver {
  const onHost: OnHost = {
    sourceFor({ host, localAddress }) {
      const source = sourceFor(host);
      return source && localAddress && !isWildcard(localAddress) ? localAddress : source;
    },
    isListening: addon().isListening,
    dialOwn: (request) => dialOwn(request, options),
    expect: (ends, allowHalfOpen) => expect(ends, allowHalfOpen, options),
    offer: (ends, allowHalfOpen) => offer(ends, allowHalfOpen, options),
  };
  const driver: BuiltInDriver = {
    onHost,
    sharing,
    // A name cannot be shared, so the workers of node:cluster share the TCP port.
    listen: (request) =>
      request.exclusive === false
        ? listenAndMove([{ type: TYPE, driver }], request, options.context)
        : listen(request, options),
    async connect(given) {
      const source = onHost.sourceFor(given);
      if (!source) throw new OtherHostError(TYPE, given);
      const request = { ...given, localAddress: source };
      const connection = await onHost.dialOwn(request);
      if (connection) return connection;
      if (!findOnHostAdvert(onHost, request.host, request.port)) throw socketError('ECONNREFUSED', 'connect', request);
      return dialByTcp(onHost, request);
    },
    timeoutHint: "The listener's process is stopped, busy or out of file descriptors.",
  };
  return driver;
}

async function dialByTcp(onHost: OnHost, request: ConnectRequest): Promise<Connection> {
  const { socket, waiting } = await dialExpecting(request, { noDelay: false }, (port) =>
    expectOnHost(onHost, request, port),
  );
  const detail = `the process that accepted it did not offer ${TYPE}`;
  const passedOver = new Promise<never>((_, reject) => {
    // The reason for a refusal comes by the call, just before the reset.
    const fail = (): void =>
      void setTimeout(() => reject(socketError('ECONNREFUSED', 'connect', request, { detail })), 10);
    for (const event of ['data', 'end', 'error']) socket.once(event, fail);
  });
  try {
    const move = await untilAborted(Promise.race([waiting?.called ?? passedOver, passedOver]), request.signal);
    const outcome = await move(socket.removeAllListeners('end'), request.signal);
    if (outcome instanceof Error) throw outcome;
    return outcome;
  } finally {
    waiting?.close();
    socket.destroy();
  }
}
