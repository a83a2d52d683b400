import { addCounts, newCounts } from './host.js';
import type { SessionCore } from './session/core.js';

/** A messenger's sessions, and the addresses by which each is found. A session may have several, or none. */
export class Directory {
  readonly closedCounts = newCounts();
  readonly #keys = new Map<SessionCore, string[]>();
  readonly #byKey = new Map<string, SessionCore>();

  all(): SessionCore[] {
    return [...this.#keys.keys()];
  }

  find(key: string): SessionCore | undefined {
    return this.#byKey.get(key);
  }

  add(session: SessionCore): void {
    this.#keys.set(session, []);
  }

  /** False if another session has that key. */
  claim(key: string, session: SessionCore): boolean {
    const holder = this.#byKey.get(key);
    if (holder) return holder === session;
    this.#byKey.set(key, session);
    this.#keys.get(session)?.push(key);
    return true;
  }

  remove(session: SessionCore): void {
    for (const key of this.#keys.get(session) ?? []) this.#byKey.delete(key);
    if (this.#keys.delete(session)) addCounts(this.closedCounts, session.counts);
  }
}
