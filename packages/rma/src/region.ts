import { constants } from 'node:buffer';
import type { Transport } from '@verbline/core';
import { checkInteger, checkObject, checkPort, hostIn, invalidArgument } from '@verbline/core/internal';
import { checkTransport } from './errors.js';
import { RegionServer } from './server.js';
import { encodeToken } from './token.js';

export type RegionAccess = 'read' | 'read-write';

export interface ExposeOptions {
  /** In bytes. */
  size: number;
  /** What peers may do. `'read'` by default. */
  access?: RegionAccess;
  /** As for `listen`, but no wildcard, since the token names it. */
  host?: string;
  /** 0, the default, takes a free port. Regions with the same transport, host and port share a listener. */
  port?: number;
}

/** Memory that peers can reach. It keeps the process alive until it is closed, or its transport is. */
export interface Region extends AsyncDisposable {
  /** Zeroed at first. It stays the program's after `close`. */
  readonly buffer: Buffer;
  readonly size: number;
  readonly access: RegionAccess;
  /** The owner's addresses and a secret. Whoever has it can open the region. */
  readonly token: string;
  /** Disconnects the peers. Once it resolves, none of them reads or changes a byte. May be called twice. */
  close(): Promise<void>;
}

/** Allocates a region, and lets peers that have its token read it, or also write it. */
export async function exposeRegion(transport: Transport, options: ExposeOptions): Promise<Region> {
  checkTransport(transport);
  checkObject("exposeRegion's options", options, 'an object such as { size, host }');
  const size = checkInteger('size', options.size, 1, constants.MAX_LENGTH);
  const { access = 'read' } = options;
  if (access !== 'read' && access !== 'read-write') throw invalidArgument('access', "'read' or 'read-write'", access);
  if ('buffer' in options) {
    throw invalidArgument('buffer', 'left out, since a region has its own in region.buffer', options.buffer);
  }
  const place = { host: hostIn("exposeRegion's options", options), port: checkPort(options.port ?? 0, 0) };
  const { memory, secret, addresses, close } = await RegionServer.expose(
    transport,
    place,
    size,
    access === 'read-write',
  );
  const token = encodeToken({ secret, addresses });
  const region = { buffer: memory, size, access, token, close, [Symbol.asyncDispose]: close };
  // So that logging the region does not log its secret.
  return Object.defineProperty(region, 'token', { enumerable: false });
}
