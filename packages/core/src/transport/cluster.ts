// What a listener needs from `node:cluster`. Node offers it only through members that it does not document.
import type { AddressInfo } from 'node:net';
import { VerblineError } from '../util/errors.js';

/** What Node asks of a server in a worker. */
export interface ClusterMember {
  /** Called by `worker.disconnect()`, which waits for the callback. */
  close(callback: () => void): unknown;
  /** The primary keeps what the first worker gives, and hands it to all. A TLS server so shares its ticket keys. */
  _getServerData?(): unknown;
  _setServerData?(data: never): void;
}

type Handle = { close(callback?: () => void): void };
type GetServer = (server: object, query: object, callback: (status: number, handle: Handle) => void) => void;

const joined = new Set<string>();

export async function isClusterWorker(): Promise<boolean> {
  return process.connected === true && (await import('node:cluster')).default.isWorker;
}

/**
 * Registers with the primary, in a group with the other workers that give this name. Returns the function that leaves.
 * The primary registers only what it has bound, so the group holds an unused UDP port on loopback.
 */
export async function joinCluster(name: string, member: ClusterMember): Promise<() => void> {
  const { _getServer: getServer } = (await import('node:cluster')).default as unknown as { _getServer?: GetServer };
  if (!getServer) throw unsupportedNode(['cluster._getServer']);
  let index = `verbline ${name}`;
  while (joined.has(index)) index += '+';
  joined.add(index);
  const server = {
    once() {},
    _getServerData: () => member._getServerData?.(),
    _setServerData: (data: never) => member._setServerData?.(data),
  };
  const query = { address: '127.0.0.1', port: 0, addressType: 'udp4', index };
  const [status, handle] = await new Promise<[number, Handle]>((resolve) =>
    getServer(server, query, (...reply) => resolve(reply)),
  );
  if (status) {
    joined.delete(index);
    const hint = "Check the primary's limit on open files, and that loopback is up.";
    throw new VerblineError('ERR_VERBLINE_UNAVAILABLE', `The cluster's primary cannot share ${name}: error ${status}`, {
      hint,
    });
  }
  const close = handle.close.bind(handle);
  let hasLeft = false;
  const leave = (): void => {
    if (hasLeft) return;
    hasLeft = true;
    joined.delete(index);
    close();
  };
  handle.close = (callback = () => {}) => {
    leave();
    member.close(callback);
  };
  return leave;
}

/** Has the primary emit `listening` for this worker. */
export function announceListening({ address, port, family }: AddressInfo): void {
  const message = { cmd: 'NODE_CLUSTER', act: 'listening', address, port, addressType: family === 'IPv6' ? 6 : 4 };
  if (process.connected) process.send?.(message);
}

export function unsupportedNode(missing: string[]): VerblineError {
  const { bun, deno, node } = process.versions;
  const runtime = (bun && `Bun ${bun}`) || (deno && `Deno ${deno}`) || `Node v${node}`;
  return new VerblineError('ERR_VERBLINE_UNAVAILABLE', `${runtime} lacks ${missing.join(', ')}`, {
    hint: 'Run it on a long-term release of Node from 20 on, or update verbline.',
  });
}
