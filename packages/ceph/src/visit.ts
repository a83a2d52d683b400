// One message to one named monitor, on a connection of its own.
import { setTimeout as delay } from 'node:timers/promises';
import type { Message, OutgoingMessage } from '@verbline/messenger';
import { dialMonitor, isHangUp, type Target } from './dial.js';
import type { Means } from './link.js';
import { Type } from './messages.js';

const MAX_PAUSE = 1000;

export interface Visit {
  target: Target;
  message: OutgoingMessage;
  /** Milliseconds before the second dial. */
  pause: number;
  /** Each dial takes a turn, so that waiting for one monitor does not hold up a call to another. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result>;
  onTurnedAway(error: Error): void;
  signal: AbortSignal;
}

/**
 * A monitor that is out of quorum, as all are during any election, hangs up on each login, and expects the client to come
 * back. A command is never sent twice; a ping may be.
 */
export async function visit(means: Means, call: Visit): Promise<Message> {
  const { target, message, pause, inTurn, onTurnedAway, signal } = call;
  for (let round = 0; ; round++) {
    let mayHaveRun = false;
    try {
      return await inTurn(async () => {
        const link = await dialMonitor(means, target, signal);
        mayHaveRun = message.type !== Type.ping;
        return link.ask(message, signal).finally(() => link.close());
      });
    } catch (error) {
      if (mayHaveRun || !isHangUp(error)) throw error;
      onTurnedAway(error as Error);
    }
    await delay(Math.min(MAX_PAUSE, pause * 2 ** round), undefined, { signal }).catch(() => signal.throwIfAborted());
  }
}
