import type { TrafficCounts } from '../api.js';
import { newCounts, type SessionMachine } from './machine.js';

function addCounts(total: TrafficCounts, { counts }: SessionMachine): TrafficCounts {
  for (const key of Object.keys(total) as (keyof TrafficCounts)[]) total[key] += counts[key];
  return total;
}

/** A messenger's sessions, and the addresses by which each is found. A session may have several, or none. */
export class SessionTable<Handle> {
  readonly #closedCounts = newCounts();
  readonly #entries = new Map<SessionMachine, { handle: Handle; keys: string[] }>();
  readonly #byKey = new Map<string, SessionMachine>();

  all(): SessionMachine[] {
    return [...this.#entries.keys()];
  }

  /** With those of the sessions that have closed. */
  counts(): TrafficCounts {
    return this.all().reduce(addCounts, { ...this.#closedCounts });
  }

  find(key: string): SessionMachine | undefined {
    return this.#byKey.get(key);
  }

  /** The session must not have closed. */
  handleOf(session: SessionMachine): Handle {
    return this.#entries.get(session)?.handle as Handle;
  }

  add(session: SessionMachine, handle: Handle): void {
    const keys: string[] = [];
    this.#entries.set(session, { handle, keys });
    session.peer.claim = (key) => {
      if (!this.#byKey.has(key) && keys.push(key)) this.#byKey.set(key, session);
      return this.#byKey.get(key) === session;
    };
    session.on('close', () => {
      for (const key of keys) this.#byKey.delete(key);
      this.#entries.delete(session);
      addCounts(this.#closedCounts, session);
    });
  }
}
