// What a driver's source cannot settle, tried against an echo server in this process or on another host.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import type { Connection, Listener, Transport, Warning } from '@verbline/core';
import { openBackend } from '@verbline/core';
import { errorCode, formatBytes } from '@verbline/core/internal';
import { readText } from '@verbline/verbs';
import { readExactly } from '../../shared/echo/protocol.js';
import type { Target } from './targets.js';

/** A connection's first byte tells the server what to do. */
const ECHO = 'E';
const RESET = 'R';
/** Both ends probe an idle peer several times within the check, and would give up within it. */
const KEEPALIVE = { ms_async_rdma_keepalive_interval: 0.5, ms_async_rdma_keepalive_timeout: 3 };
const IDLE_MILLISECONDS = 4500;
/** Doorbell pages are shared among queues, and are not charged. */
const UNCHARGED_BYTES = 256 * 1024;

export function openTarget({ backend, settings }: Target, onWarning: (warning: Warning) => void): Promise<Transport> {
  return openBackend(backend, { ...settings, ...KEEPALIVE }, { onWarning });
}

export async function listenForChecks(transport: Transport, host: string, port: number): Promise<Listener> {
  const listener = await transport.listen({ host, port, allowHalfOpen: true });
  return listener.on('connection', (connection) => {
    connection.on('error', () => {});
    readExactly(connection, 1).then(
      (mode) => (String(mode) === ECHO ? connection.pipe(connection) : connection.resetAndDestroy()),
      () => {},
    );
  });
}

/** Throws if the check fails, and may give a measurement for the report. */
type Check = (dial: (mode: string) => Promise<Connection>, transport: Transport) => Promise<string | undefined>;

async function echoAll(connection: Connection, messages: Buffer[]): Promise<void> {
  const send = async (): Promise<void> => {
    for (const message of messages) await new Promise((resolve) => connection.write(message, resolve));
    connection.end();
  };
  const [answer] = await Promise.all([buffer(connection), send()]);
  assert(answer.equals(Buffer.concat(messages)), 'The bytes came back changed');
}

export const checks: Record<string, Check> = {
  async 'small messages keep their bytes'(dial) {
    const connection = await dial(ECHO);
    await echoAll(
      connection,
      Array.from({ length: 600 }, (_, index) => randomBytes(1 + (index % 300))),
    );
    const { inlineSends, sends } = connection.stats().rdma ?? {};
    return `${inlineSends} of ${sends} SENDs were inline`;
  },

  async 'large writes keep their bytes'(dial) {
    const connection = await dial(ECHO);
    await echoAll(connection, [randomBytes(4 << 20), randomBytes((2 << 20) + 1)]);
    return `${formatBytes(connection.stats().rdma?.zeroCopyBytesOut ?? 0)} went by RDMA READ`;
  },

  async 'an idle connection survives its keepalive'(dial) {
    const connection = await dial(ECHO);
    await delay(IDLE_MILLISECONDS);
    if (connection.errored) throw connection.errored;
    await echoAll(connection, [randomBytes(100)]);
    return undefined;
  },

  async "a peer's reset reads as ECONNRESET"(dial) {
    const connection = await dial(RESET);
    const write = (error?: Error | null): unknown => error || connection.write(Buffer.alloc(1000), write);
    write();
    const error = connection.errored ?? (await once(connection, 'error'))[0];
    if (errorCode(error) !== 'ECONNRESET') throw error;
    return undefined;
  },

  async 'the kernel pins no more than is charged'(dial, transport) {
    for (let count = 0; count < 32; count++) await dial(ECHO);
    const charged = transport.stats().rdma?.pinnedBytes ?? 0;
    const pinned = 1024 * Number(/^VmPin:\s+(\d+)/m.exec(readText('/proc/self/status') ?? '')?.[1]);
    const figures = `${formatBytes(pinned)} pinned and ${formatBytes(charged)} charged, with 32 connections dialled`;
    assert(pinned <= charged + UNCHARGED_BYTES, figures);
    return figures;
  },
};
