import { addCounts, newCounts } from './counts.js';
import type { SessionMachine } from './machine.js';

/** A messenger's sessions, and the addresses by which each is found. A session may have several, or none. */
export class SessionTable {
  readonly closedCounts = newCounts();
  readonly #keys = new Map<SessionMachine, string[]>();
  readonly #byKey = new Map<string, SessionMachine>();

  all(): SessionMachine[] {
    return [...this.#keys.keys()];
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
      addCounts(this.closedCounts, session.counts);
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
