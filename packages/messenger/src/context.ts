import { AsyncResource } from 'node:async_hooks';
import type { Warning } from '@verbline/core/backend/backend';
import { Queue } from '@verbline/core/util/queue';
import { guarded } from './errors.js';

export type Context = <A, B, Result>(callback: (a: A, b: B) => Result, a?: A, b?: B) => Result;

const runInChild: Context = (callback, a, b) =>
  new AsyncResource('verbline.Callback').runInAsyncScope(callback, undefined, a as never, b as never);

/**
 * Keeps the present async context, since a session is shared and must not lend one caller's to another. Each callback
 * gets a child of it, so that what one enters with `enterWith` does not reach the next.
 */
export function captureContext(): Context {
  const scope = new AsyncResource('verbline.Messenger');
  return (callback, a, b) => scope.runInAsyncScope(runInChild, undefined, callback as never, a, b) as never;
}

/**
 * Emits a messenger's events in their order, once the change that caused them is complete. It is flushed before each
 * message, so that a session's `reset` comes before anything from the new peer.
 */
export class EventQueue {
  /** That of `createMessenger`. */
  readonly context = captureContext();
  readonly #events = new Queue<() => void>();
  readonly #warn: (warning: Warning) => void;

  constructor(warn: (warning: Warning) => void) {
    this.#warn = warn;
  }

  warn(code: string, message: string, hint: string): void {
    this.context(this.#warn, { code, message, hint });
  }

  add(emit: () => void): void {
    if (this.#events.length === 0) queueMicrotask(() => this.flush());
    this.#events.push(emit);
  }

  flush(): void {
    while (this.#events.length > 0) this.run(this.#events.shift());
  }

  /** Emits at once. */
  run(emit: () => unknown): unknown {
    return guarded(this.context, emit);
  }
}
