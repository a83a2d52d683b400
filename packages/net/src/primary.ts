// What the preload does for the primary of node:cluster.
import cluster from 'node:cluster';
import { syncBuiltinESMExports } from 'node:module';
import type { Server } from 'node:net';
import { join } from 'node:path';
import { packageFolder } from '@verbline/core/lean';

/** Whether Node made this server to accept for the workers, which have routed the call already. */
export function acceptsForWorkers(server: Server): boolean {
  const [listener] = server.listeners('connection');
  return listener?.name === 'fail' && /ERR_INTERNAL_ASSERTION/.test(String(listener));
}

/** Has each worker load hold-messages.cts. Only `--require` runs before the event loop does. */
export function holdEarlyMessages(): void {
  if (!cluster.isPrimary) return;
  const option = `--require ${JSON.stringify(join(packageFolder(), 'packages/net/dist/hold-messages.cjs'))}`;
  const { fork } = cluster;
  cluster.fork = (env) => {
    const { NODE_OPTIONS = '' } = { ...process.env, ...env };
    return fork({ ...env, NODE_OPTIONS: `${option} ${NODE_OPTIONS}` });
  };
  syncBuiltinESMExports();
}
