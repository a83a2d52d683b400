// The program that `startPeer` runs. A role that returns leaves the process to exit unaided, with its transport open.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readSync, writeSync } from 'node:fs';
import type { Backend, Connection, Listener } from '@verbline/core';
import { openBackend } from '@verbline/core';
import { pattern } from './pattern.js';
import { PatternReader, write } from './streams.js';

export type Role = keyof typeof roles;
export type Ending = keyof typeof endings;

export interface PeerRequest {
  role: Role;
  module: string;
  name: string;
  settings: object;
  host: string;
  port: number;
  bytes: number;
  ending?: Ending;
}

const { role, module, name, settings, host, port, bytes, ending }: PeerRequest = JSON.parse(process.argv[2] as string);
const backend = Object.values<Backend | undefined>(await import(module)).find((value) => value?.name === name);
if (!backend) throw new Error(`${module} exports no backend named ${name}`);
const transport = await openBackend(backend, settings);

async function listen(): Promise<Listener> {
  const listener = await transport.listen({ host, allowHalfOpen: true });
  writeSync(1, `${listener.address().port}\n`);
  return listener;
}

/** Blocks the event loop, as a debugger or a long job would, until stdin ends. */
function freeze(): void {
  readSync(0, Buffer.alloc(1));
}

/** Dials, and freezes once the first bytes have come. */
async function freezeUnread(allowHalfOpen: boolean): Promise<Connection> {
  const connection = await transport.connect({ host, port, allowHalfOpen });
  await once(connection, 'readable');
  writeSync(1, `${connection.localPort}\n`);
  freeze();
  return connection;
}

/** Each follows a write's callback. */
const endings = {
  destroy: (connection: Connection) => connection.destroy(),
  finish: (connection: Connection) => connection.end(() => process.exit()),
  exit: () => process.exit(),
  exception(): void {
    process.on('exit', () => Object.assign(process, { exitCode: 0 }));
    process.nextTick(() => assert.fail('on purpose'));
  },
  signal: () => process.kill(process.pid, 'SIGKILL'),
  unref: (connection: Connection) => connection.unref(),
};

const roles = {
  async idle() {},

  async echoOnce() {
    const listener = await listen();
    listener.unref().ref();
    listener.once('connection', (connection) => {
      connection.unref().ref().pipe(connection);
      void listener.close();
    });
  },

  async unref() {
    (await listen()).unref();
    const connection = await transport.connect({ host, port });
    await once(connection, 'data');
    connection.unref();
  },

  async frozenListener() {
    await listen();
    freeze();
    process.exit();
  },

  async frozenEcho() {
    const connection = await freezeUnread(true);
    connection.pipe(connection);
  },

  async flood() {
    const connection = await transport.connect({ host, port });
    for (let offset = 0; ; offset += bytes) await write(connection, pattern(bytes, offset));
  },

  async hold() {
    (await transport.connect({ host, port })).resume().write(pattern(bytes));
  },

  /** Accepts, and reads only after it was frozen. */
  async frozenReader() {
    const listener = await listen();
    const [connection] = await once(listener, 'connection');
    await write(connection, 'go');
    freeze();
    await new PatternReader(connection).endAt(bytes);
    process.exit();
  },

  async writeAndLeave() {
    const connection = await transport.connect({ host, port });
    await once(connection, 'data');
    await write(connection, pattern(bytes));
    endings[ending ?? 'exit'](connection);
  },

  exitUnread: () => freezeUnread(false).then(() => process.exit()),

  async stopReading() {
    await transport.connect({ host, port, allowHalfOpen: true });
  },

  async abandonDial() {
    (await transport.connect({ host, port, timeout: 200 }).catch(() => undefined))?.destroy();
  },
};

await roles[role]();
