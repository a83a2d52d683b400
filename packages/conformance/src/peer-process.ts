import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { ConformanceOptions } from './options.js';
import type { Orders, Role } from './peer-main.js';
import type { Scene } from './scene.js';

export interface PeerProcess {
  /** The port that a listening role has bound. */
  port(): Promise<number>;
  /** Lets a role that has blocked its event loop go on. */
  thaw(): void;
  kill(): Promise<void>;
  exitsCleanly(): Promise<void>;
}

export function needsProcess({ module }: ConformanceOptions): string | undefined {
  return module ? undefined : 'needs a second process: set the `module` option';
}

export function startPeer(scene: Scene, role: Role, extra: Partial<Orders> = {}): PeerProcess {
  const orders: Orders = {
    role,
    module: String(scene.options.module),
    name: scene.backend.name,
    host: scene.host,
    port: 0,
    bytes: 0,
    ...extra,
    settings: { ...scene.options.settings, ...extra.settings },
  };
  const main = fileURLToPath(new URL('peer-main.js', import.meta.url));
  const child = spawn(process.execPath, [main, JSON.stringify(orders)]);
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr += text;
  });
  const exit = once(child, 'close');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const kill = async (): Promise<void> => {
    child.kill('SIGKILL');
    await exit;
  };
  const exitsCleanly = async (): Promise<void> => {
    const [code, signal] = await exit;
    assert.equal(code, 0, `The peer process ended with ${code ?? signal}: ${stderr}`);
  };
  scene.afterwards(kill);
  // A peer that dies early would otherwise show only as a wait that never ends.
  void exit.then(([code]) => code && scene.fail(new Error(`The peer process ended with ${code}: ${stderr}`)));
  return { port: async () => Number((await lines.next()).value), thaw: () => child.stdin.end(), kill, exitsCleanly };
}
