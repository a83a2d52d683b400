import { VerblineError, type Warning } from '@verbline/core';
import { toWarning } from './report.js';

export type Methods = Record<string, (request: never) => unknown>;

/** A request has a `method`. Its answer has the same `id`, and a `body` or a `failure`. */
export interface Envelope {
  id: number;
  method?: string;
  body?: unknown;
  failure?: Warning;
}

/** Calls between two processes, in both directions, over anything that carries envelopes. */
export class Calls<Theirs extends Methods> {
  /** Why no more can be made. */
  failure: Error | undefined;
  readonly #send: (envelope: Envelope) => void;
  readonly #ours: Methods;
  readonly #pending = new Map<number, { resolve(body: never): void; reject(error: Error): void }>();
  #lastId = 0;

  constructor(send: (envelope: Envelope) => void, ours: Methods = {}) {
    this.#send = send;
    this.#ours = ours;
  }

  /** Calls that have yet to be answered. */
  get backlog(): number {
    return this.#pending.size;
  }

  call<Name extends keyof Theirs & string>(
    method: Name,
    body: Parameters<Theirs[Name]>[0],
  ): Promise<Awaited<ReturnType<Theirs[Name]>>> {
    if (this.failure) return Promise.reject(this.failure);
    const id = ++this.#lastId;
    this.#send({ id, method, body });
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  async receive({ id, method, body, failure }: Envelope): Promise<void> {
    if (method === undefined) {
      const call = this.#pending.get(id);
      if (failure) call?.reject(new VerblineError(failure.code, failure.message, { hint: failure.hint ?? '' }));
      else call?.resolve(body as never);
      return void this.#pending.delete(id);
    }
    try {
      this.#send({ id, body: await this.#ours[method]?.(body as never) });
    } catch (error) {
      this.#send({ id, failure: toWarning(error) });
    }
  }

  fail(reason: Error): void {
    this.failure ??= reason;
    for (const { reject } of this.#pending.values()) reject(this.failure);
    this.#pending.clear();
  }
}
