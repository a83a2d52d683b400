// What the preload does for the primary of node:cluster.
import cluster from 'node:cluster';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { packageFolder } from '@verbline/core/util/package';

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
