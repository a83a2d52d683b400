// The open devices of this thread. Transports share one, and it closes with its last connection.
import type { Fabric } from '../fabric.js';
import { Engine } from './engine.js';

const open = new Map<Engine, Fabric>();

/** A write or an acknowledgement made just before `process.exit()` would otherwise never be posted. */
function flushAll(): void {
  for (const engine of open.keys()) engine.flush();
}

/** The caller must join the engine, or call `closeIfUnused`, before the event loop turns. */
export function engineFor(fabric: Fabric, name: string): Engine {
  for (const [engine, home] of open) {
    // One that was opened under other credentials stays only for the connections that it has.
    if (home === fabric && engine.name === name && engine.device.credentialsHold()) return engine;
  }
  const engine: Engine = new Engine(fabric, name, () => {
    open.delete(engine);
    if (open.size === 0) process.off('exit', flushAll);
  });
  if (open.size === 0) process.on('exit', flushAll);
  open.set(engine, fabric);
  return engine;
}
