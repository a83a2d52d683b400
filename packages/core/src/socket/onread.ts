// `onread`, as `net.connect` has it, for any connection.
import { Socket } from 'node:net';
import type { Connection, OnRead } from '../api/contract.js';
import { invalidArgument, nextBuffer } from '../util/arguments.js';
import { symbolOf } from '../util/node-internals.js';
import { PipeSocket, type Reader } from './pipe-socket.js';

/** From now on the connection reads into the caller's buffers. Nothing may have been read from it yet. */
export function useOnRead(connection: Connection, onread: OnRead): void {
  const first = nextBuffer(onread);
  if (connection instanceof PipeSocket) connection.readWith(readerInto(connection, first, onread));
  else if (!(connection instanceof Socket && readNatively(connection, first, onread)))
    copyChunks(connection, first, onread);
}

function readerInto(connection: PipeSocket, first: Uint8Array, onread: OnRead): Reader {
  let buffer = first;
  return {
    isNative: false,
    readFrom(received) {
      const count = received.read(buffer);
      if (count === 0) {
        connection.destroy(invalidArgument('onread.buffer', 'a buffer that was not transferred away', buffer));
        return;
      }
      connection.bytesRead += count;
      if (onread.callback.call(connection, count, buffer) === false) connection.setReading(false);
      if (buffer !== onread.buffer) buffer = nextBuffer(onread);
    },
  };
}

/** Node takes `onread` only when it makes a socket, and never for one that it accepts. This sets what it would have. */
function readNatively(socket: Socket, first: Uint8Array, onread: OnRead): boolean {
  const handle = (socket as { _handle?: { useUserBuffer?(buffer: Uint8Array): void } })._handle;
  const [buffer, next, callback] = ['kBuffer', 'kBufferGen', 'kBufferCb'].map((name) => symbolOf(socket, name));
  if (!handle?.useUserBuffer || !buffer || !next || !callback || socket.readableLength > 0) return false;
  const generate = typeof onread.buffer === 'function' ? () => nextBuffer(onread) : null;
  Object.assign(socket, { [buffer]: first, [next]: generate, [callback]: onread.callback });
  handle.useUserBuffer(first);
  return true;
}

/** For a backend that can only give chunks. */
function copyChunks(connection: Connection, first: Uint8Array, onread: OnRead): void {
  let buffer = first;
  const deliver = (chunk: Uint8Array): boolean => {
    let at = 0;
    while (at < chunk.length && !connection.destroyed && !connection.isPaused()) {
      const piece = chunk.subarray(at, at + buffer.length);
      buffer.set(piece);
      at += piece.length;
      if (onread.callback.call(connection, piece.length, buffer) === false) connection.pause();
      buffer = nextBuffer(onread);
    }
    if (at < chunk.length && !connection.destroyed) connection.unshift(chunk.subarray(at));
    return true;
  };
  const emit = connection.emit.bind(connection) as (event: string | symbol, ...args: unknown[]) => boolean;
  connection.emit = (event: string | symbol, ...args: unknown[]) =>
    event === 'data' ? deliver(args[0] as Uint8Array) : emit(event, ...args);
  connection.resume();
}
