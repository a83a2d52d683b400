// Node takes any socket's or server's handle for one of libuv's when it sends it to another process, and would crash on ours.
import { ChildProcess } from 'node:child_process';
import { Server, Socket } from 'node:net';
import { StreamHandle } from '@verbline/core/socket/stream-handle';
import { handleOf } from './handles.js';
import { ServerHandle } from './server-handle.js';

function guard(channel: { send?: (...args: never[]) => boolean }): void {
  const { send } = channel;
  if (!send) return;
  channel.send = function (this: unknown, ...args: unknown[]) {
    const [, sent] = args;
    const handle = sent instanceof Socket || sent instanceof Server ? handleOf(sent as Socket) : undefined;
    if (!(handle instanceof StreamHandle || handle instanceof ServerHandle)) return Reflect.apply(send, this, args);
    throw Object.assign(
      new TypeError('This handle type cannot be sent: it is carried by verbline, and has no descriptor'),
      {
        code: 'ERR_INVALID_HANDLE_TYPE',
        hint: 'With a list that has async+posix, the connections of a server with pauseOnConnect stay on TCP, and can be sent.',
      },
    );
  };
}

let isGuarding = false;

/** Covers this process's parent, and the children that it starts from now on. */
export function guardSends(): void {
  if (isGuarding) return;
  isGuarding = true;
  guard(process);
  const prototype = ChildProcess.prototype as ChildProcess & { spawn(options: unknown): unknown };
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    const result = spawn.call(this, options);
    guard(this);
    return result;
  };
}
