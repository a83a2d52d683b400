import { AsyncResource } from 'node:async_hooks';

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
