// Runs first in each worker of node:cluster. Under `--import` the event loop turns before the program has started, and
// Node drops a message from the primary that comes meanwhile. This keeps such messages for the program's first listener.
import type { Cluster } from 'node:cluster';

/** Milliseconds after which a program that has no listener is taken to want no messages. */
const START_TIME = 30_000;

const { worker } = require('node:cluster') as Cluster;
const emitters: NodeJS.EventEmitter[] = worker ? [process, worker] : [];
const held: unknown[][] = [];

function hold(...message: unknown[]): void {
  held.push(message);
}

function stop(): unknown[][] {
  process.off('message', hold);
  for (const emitter of emitters) emitter.off('newListener', release);
  return held.splice(0);
}

function release(event: string): void {
  if (event !== 'message') return;
  for (const message of stop()) process.nextTick(() => Reflect.apply(process.emit, process, ['message', ...message]));
}

if (worker) {
  process.on('message', hold);
  setTimeout(stop, START_TIME).unref();
}
for (const emitter of emitters) emitter.on('newListener', release);
