// One message to one named monitor, on a connection of its own.
import { setTimeout as delay } from 'node:timers/promises';
import type { Message, OutgoingMessage } from '@verbline/messenger';
import { type Dial, isDisconnect, type Target } from './dial.js';
import { Type } from './messages.js';

const MAX_PAUSE = 1000;

export interface DirectCall {
  target: Target;
  message: OutgoingMessage;
  /** Milliseconds before the second dial. */
  pause: number;
  /** Each dial takes a permit, so that waiting for one monitor does not hold up a call to another. */
  withPermit<Result>(work: () => Promise<Result>): Promise<Result>;
  onRejected(error: Error): void;
  signal: AbortSignal;
}

/**
 * A monitor that is out of quorum, as all are during any election, disconnects each login, and expects the client to come
 * back. A command is never sent twice; a ping may be.
 */
export async function callMonitor(dial: Dial, call: DirectCall): Promise<Message> {
  const { target, message, pause, withPermit, onRejected, signal } = call;
  for (let round = 0; ; round++) {
    let mayHaveRun = false;
    try {
      return await withPermit(async () => {
        const connection = await dial(target, signal);
        mayHaveRun = message.type !== Type.ping;
        return connection.request(message, signal).finally(() => connection.close());
      });
    } catch (error) {
      if (mayHaveRun || !isDisconnect(error)) throw error;
      onRejected(error as Error);
    }
    await delay(Math.min(MAX_PAUSE, pause * 2 ** round), undefined, { signal }).catch(() => signal.throwIfAborted());
  }
}
