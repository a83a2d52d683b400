import { Server, Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import type { Transport } from '@verbline/core/api/contract';
import { StreamHandle } from '@verbline/core/socket/stream-handle';
import { unsupportedNode } from '@verbline/core/transport/cluster';
import { invalidArgument } from '@verbline/core/util/arguments';
import { symbolOf } from '@verbline/core/util/node-internals';

/** The method with which Node gives a socket, plain or TLS, a new handle for its next address. */
export const REINITIALIZE_HANDLE = symbolOf(Socket.prototype, 'kReinitializeHandle') ?? 'kReinitializeHandle';

/** The methods that we use and Node does not document. */
const PRIVATE_METHODS: [string, object, (string | symbol)[]][] = [
  ['net.Socket', Socket.prototype, [REINITIALIZE_HANDLE, '_writeGeneric', '_unrefTimer', '_onTimeout', '_reset']],
  ['net.Server', Server.prototype, ['_emitCloseIfDrained']],
  ['tls.TLSSocket', TLSSocket.prototype, ['_wrapHandle']],
  ['JSStream', StreamHandle.prototype, ['readBuffer', 'emitEOF', 'finishWrite', 'finishShutdown']],
];

export function checkNode(): void {
  const missing = PRIVATE_METHODS.flatMap(([owner, prototype, names]) =>
    names
      .filter((name) => typeof Reflect.get(prototype, name) !== 'function')
      .map((name) => `${owner}'s ${String(name)}`),
  );
  if (process.versions.bun || process.versions.deno) missing.push("Node's own socket handles");
  if (missing.length > 0) throw unsupportedNode(missing);
}

/** Catches a forgotten `await` here, and not in the middle of the first request. */
export function checkTransport(transport: Transport): void {
  checkNode();
  if (typeof transport?.connect === 'function' && typeof transport.listen === 'function') return;
  throw invalidArgument('transport', 'a Transport, such as `await createTransport()` gives', transport);
}
