import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import type { Fixture } from './fixture.js';
import type { PeerRequest, Role } from './peer-main.js';

export type PeerProcess = ReturnType<typeof startPeer>;

/** `port` gives the one that a listening role has bound, and `unblock` lets a role that has frozen go on. */
export function startPeer(fixture: Fixture, role: Role, extra: Partial<PeerRequest> = {}) {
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
  const exit = Promise.all([once(child, 'close'), text(child.stderr)]).then(([[code, signal], stderr]) => {
    return { code, status: code ?? signal, story: `The peer process ended with ${code ?? signal}: ${stderr}` };
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const kill = async (): Promise<void> => {
    child.kill('SIGKILL');
    await exit;
  };
  const exitsCleanly = async (): Promise<void> => {
    const { status, story } = await exit;
    assert.equal(status, extra.ending === 'signal' ? 'SIGKILL' : 0, story);
  };
  fixture.onCleanUp(kill);
  // A peer that dies early would otherwise show only as a wait that never ends.
  void exit.then(({ code, story }) => code && fixture.fail(new Error(story)));
  return { port: async () => Number((await lines.next()).value), unblock: () => child.stdin.end(), kill, exitsCleanly };
}
