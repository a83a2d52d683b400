// The program that `startPeer` runs. A role that returns leaves the process to exit unaided, with its transport open.
import { once } from 'node:events';
import { readSync, writeSync } from 'node:fs';
import type { Backend, Listener } from '@verbline/core';
import { openBackend } from '@verbline/core';
import { pattern } from './pattern.js';
import { write } from './streams.js';

export type Role = keyof typeof roles;

export interface PeerRequest {
  role: Role;
  module: string;
  name: string;
  settings: object;
  host: string;
  port: number;
  bytes: number;
}

const { role, module, name, settings, host, port, bytes }: PeerRequest = JSON.parse(process.argv[2] as string);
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
    const connection = await transport.connect({ host, port, allowHalfOpen: true });
    await once(connection, 'readable');
    writeSync(1, `${connection.localPort}\n`);
    freeze();
    connection.pipe(connection);
  },

  async flood() {
    const connection = await transport.connect({ host, port });
    for (let offset = 0; ; offset += bytes) await write(connection, pattern(bytes, offset));
  },

  async hold() {
    (await transport.connect({ host, port })).resume().write(pattern(bytes));
  },

  async exitAtFinish() {
    (await transport.connect({ host, port })).end(pattern(bytes), () => process.exit());
  },

  async destroyAtCallback() {
    const connection = await transport.connect({ host, port });
    await write(connection, pattern(bytes));
    connection.destroy();
  },
};

await roles[role]();
