import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Fixture } from './fixture.js';
import type { ConformanceOptions } from './options.js';
import type { PeerRequest, Role } from './peer-main.js';

export interface PeerProcess {
  /** The port that a listening role has bound. */
  port(): Promise<number>;
  /** Lets a role that has blocked its event loop go on. */
  unblock(): void;
  kill(): Promise<void>;
  exitsCleanly(): Promise<void>;
}

export function needsProcess({ module }: ConformanceOptions): string | undefined {
  return module ? undefined : 'needs a second process: set the `module` option';
}

export function startPeer(fixture: Fixture, role: Role, extra: Partial<PeerRequest> = {}): PeerProcess {
  const request: PeerRequest = {
    role,
    module: String(fixture.options.module),
    name: fixture.backend.name,
    host: fixture.host,
    port: 0,
    bytes: 0,
    ...extra,
    settings: { ...fixture.options.settings, ...extra.settings },
  };
  const main = fileURLToPath(new URL('peer-main.js', import.meta.url));
  const child = spawn(process.execPath, [main, JSON.stringify(request)]);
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
    assert.equal(
      code ?? signal,
      extra.ending === 'signal' ? 'SIGKILL' : 0,
      `The peer process ended with ${code ?? signal}: ${stderr}`,
    );
  };
  fixture.onCleanUp(kill);
  // A peer that dies early would otherwise show only as a wait that never ends.
  void exit.then(([code]) => code && fixture.fail(new Error(`The peer process ended with ${code}: ${stderr}`)));
  return { port: async () => Number((await lines.next()).value), unblock: () => child.stdin.end(), kill, exitsCleanly };
}
