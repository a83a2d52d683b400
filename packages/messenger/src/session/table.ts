import type { TrafficCounts } from '../api.js';
import { newCounts, type SessionMachine } from './machine.js';

function addCounts(total: TrafficCounts, { counts }: SessionMachine): TrafficCounts {
  for (const key of Object.keys(total) as (keyof TrafficCounts)[]) total[key] += counts[key];
  return total;
}

/** A messenger's sessions, and the addresses by which each is found. A session may have several, or none. */
export class SessionTable {
  readonly #closedCounts = newCounts();
  readonly #keys = new Map<SessionMachine, string[]>();
  readonly #byKey = new Map<string, SessionMachine>();

  all(): SessionMachine[] {
    return [...this.#keys.keys()];
  }

  /** With those of the sessions that have closed. */
  counts(): TrafficCounts {
    return this.all().reduce(addCounts, { ...this.#closedCounts });
  }

  find(key: string): SessionMachine | undefined {
    return this.#byKey.get(key);
  }

  add(session: SessionMachine): void {
    const keys: string[] = [];
    this.#keys.set(session, keys);
    session.on('close', () => {
      for (const key of keys) this.#byKey.delete(key);
      this.#keys.delete(session);
      addCounts(this.#closedCounts, session);
    });
  }

  /** False if another session has that key. */
  claim(key: string, session: SessionMachine): boolean {
    const holder = this.#byKey.get(key);
    if (holder) return holder === session;
    this.#byKey.set(key, session);
    this.#keys.get(session)?.push(key);
    return true;
  }
}
