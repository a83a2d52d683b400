import { setTimeout as delay } from 'node:timers/promises';
import { resolveHost } from '@verbline/core/transport/resolve';
import { formatAddress, type HostPort } from '@verbline/core/util/address';
import { withDeadline } from '@verbline/core/util/deadline';
import { errorCode, VerblineError } from '@verbline/core/util/errors';
import { backoff } from '@verbline/messenger/internal';
import type { Dial, Target } from './dial.js';
import type { Limits } from './limits.js';
import type { MonitorConnection } from './monitor-connection.js';

const ROUND_GROWTH = 1.5;
const MAX_GROWTH = 10;

export type Candidate = { addresses: Target; priority: number };

export interface Hunt {
  /** Gives them by preference, anew for each round. */
  targets(): Promise<Target[]>;
  dial: Dial;
  /** The cluster that the monitor must belong to, once that is known. */
  fsid?: string;
  /** Is told why a whole round failed, and ends the hunt by throwing. */
  onRoundFailed(lastError: VerblineError, failures: Error[]): void;
  signal: AbortSignal;
}

/** Tries the monitors, a few at a time and round after round, until one answers. */
export class Hunter {
  /** The latest failure at each address, since the last success. */
  readonly #failures = new Map<string, Error>();
  readonly #limits: Limits;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** One error with a line for each monitor that has failed. */
  get lastError(): VerblineError | undefined {
    const errors = [...this.#failures.values()] as VerblineError[];
    const main = errors.find((error) => errorCode(error)?.startsWith('ERR_')) ?? errors[0];
    if (!main) return undefined;
    const lines = [...this.#failures].map(([at, { message }]) =>
      message.includes(at) ? message : `${at}: ${message}`,
    );
    return new VerblineError(errorCode(main) ?? 'ERR_VERBLINE_UNAVAILABLE', lines.join('\n'), {
      hint: main.hint ?? 'Check mon_host, and that the monitors are running.',
      cause: errors.length === 1 ? main : new AggregateError(errors),
    });
  }

  async hunt(hunt: Hunt): Promise<MonitorConnection> {
    const { huntTimeout: timeout, pause, maxPause } = this.#limits;
    const { signal } = hunt;
    for (let round = 0; ; round++) {
      const connection = await this.#round(hunt, Math.ceil(timeout * Math.min(MAX_GROWTH, ROUND_GROWTH ** round)));
      if (connection && !signal.aborted) {
        this.#failures.clear();
        return connection;
      }
      connection?.close();
      signal.throwIfAborted();
      hunt.onRoundFailed(this.lastError as VerblineError, [...this.#failures.values()]);
      const wait = backoff(round + 1, pause, Math.min(maxPause, timeout));
      await delay(wait, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }

  async #round({ targets, dial, fsid, signal }: Hunt, timeout: number): Promise<MonitorConnection | undefined> {
    const queue = await targets();
    const attempts = new AbortController();
    let winner: MonitorConnection | undefined;
    const work = async (): Promise<void> => {
      for (let target = queue.shift(); target && !winner && !signal.aborted; target = queue.shift()) {
        const at = formatAddress((target.find(({ protocol }) => protocol === 'v2') ?? target[0]) as HostPort);
        const limit = { timeout, onExpiry: () => silent(at, timeout), signals: [signal, attempts.signal] };
        try {
          const connection = await withDeadline(limit, (attempt) => dial(target, attempt));
          if (!winner && connection.monmap.fsid === (fsid ?? connection.monmap.fsid)) {
            winner = connection;
            return attempts.abort();
          }
          connection.close();
          this.#failures.set(at, otherCluster(connection, fsid));
        } catch (error) {
          if (!winner && !signal.aborted) this.#failures.set(at, error as Error);
        }
      }
    };
    await Promise.all(Array.from({ length: Math.min(queue.length, this.#limits.parallel) }, work));
    return winner;
  }
}

/** A name with several addresses stands for as many monitors. One that does not resolve fails when it is dialled. */
export async function resolveTargets(targets: readonly Target[]): Promise<Target[]> {
  const resolved = targets.map(async (target) => {
    const { host: name } = target[0] as HostPort;
    const hosts = await resolveHost(name).catch(() => [name]);
    return hosts.map((host) => target.map((address) => (address.host === name ? { ...address, host } : address)));
  });
  return (await Promise.all(resolved)).flat();
}

/** Lower comes first, and equals in random order. */
export function byPriority(monitors: readonly Candidate[]): Target[] {
  const keyed = monitors.map(({ addresses, priority }) => ({ addresses, key: priority + Math.random() }));
  return keyed.sort((one, other) => one.key - other.key).map(({ addresses }) => addresses);
}

function silent(at: string, timeout: number): VerblineError {
  return new VerblineError('ETIMEDOUT', `The monitor at ${at} sent no monmap within ${timeout} ms`, {
    hint: 'Check that it is running and in quorum, that it has the same ms_type, and that no firewall drops the traffic.',
  });
}

function otherCluster({ monmap }: MonitorConnection, fsid: string | undefined): VerblineError {
  return new VerblineError('ERR_VERBLINE_WRONG_CLUSTER', `The monitor is of cluster ${monmap.fsid}, and not ${fsid}`, {
    hint: 'If the cluster was rebuilt, close this client and connect again.',
  });
}
