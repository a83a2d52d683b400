import { AsyncResource } from 'node:async_hooks';
import { constants } from 'node:buffer';
import { randomBytes } from 'node:crypto';
import { markAsUntransferable } from 'node:worker_threads';
import { type Transport, type TransportAddress, VerblineError } from '@verbline/core';
import { type RegionDevice, type RegionMemory, SECRET_BYTES } from '@verbline/core/backend/one-sided';
import { backingOf, sharedBytes } from '@verbline/core/transport/allocate';
import { isWildcard } from '@verbline/core/util/address';
import {
  checkHost,
  checkInteger,
  checkObject,
  checkPort,
  checkTransport,
  hostIn,
  invalidArgument,
} from '@verbline/core/util/arguments';
import { Emitter } from '@verbline/core/util/emitter';
import { encodeToken } from '../token.js';
import { Peers } from './peers.js';
import { RegionServer } from './server.js';

const MAX_HOSTS = 32;

export type RegionAccess = 'read' | 'read-write';

export interface ExposeOptions {
  /** In bytes, for a region that allocates its memory. */
  size?: number;
  /** Memory that the program already has: a `SharedArrayBuffer`, or a view of one. */
  buffer?: SharedArrayBuffer | ArrayBufferView;
  /** What peers may do. `'read'` by default. */
  access?: RegionAccess;
  /** As for `listen`, but no wildcard, since the token names it. A list has an address for each card. */
  host?: string | readonly string[];
  /** 0, the default, takes a free port. Regions with the same transport, host and port share a listener. */
  port?: number;
}

export interface RegionEvents {
  /** The bytes of a write that had this `notify` are in place. */
  notification: [value: number];
}

/** Memory that peers can reach. It keeps the process alive until it is closed, or its transport is. */
export interface Region extends Emitter<RegionEvents>, AsyncDisposable {
  /** Zeroed at first, unless it was given. It stays the program's after `close`. */
  readonly buffer: Buffer;
  readonly size: number;
  readonly access: RegionAccess;
  /** The owner's addresses and a secret. Whoever has it can open the region. */
  readonly token: string;
  /** Disconnects the peers. Once it resolves, none of them reads or changes a byte. May be called twice. */
  close(): Promise<void>;
}

/** Lets peers that have the region's token read its memory, or also write it. */
export async function exposeRegion(transport: Transport, options: ExposeOptions): Promise<Region> {
  checkTransport(transport);
  checkObject("exposeRegion's options", options, 'an object such as { size, host }');
  const given = options.buffer === undefined ? undefined : sharedBytes('buffer', options.buffer);
  const size = checkInteger('size', options.size ?? given?.length, 1, constants.MAX_LENGTH);
  if (given && size !== given.length) throw invalidArgument('size', 'left out, since the buffer has its own', size);
  const { access = 'read' } = options;
  if (access !== 'read' && access !== 'read-write') throw invalidArgument('access', "'read' or 'read-write'", access);
  const isWritable = access === 'read-write';
  const port = checkPort(options.port ?? 0, 0);
  const servers = hostsIn(options).map((host) => RegionServer.join(transport, { host, port }));

  const revokers: (() => unknown)[] = [];
  let memory: RegionMemory | undefined;
  let closing: Promise<void> | undefined;
  const release = async (): Promise<void> => {
    const outcomes = await Promise.all(revokers.map((revoke) => revoke()));
    memory?.close(outcomes.includes(true));
    await Promise.all(servers.map((server) => server.leave()));
  };
  const close = (): Promise<void> => (closing ??= release());
  try {
    const paths = await Promise.all(servers.map((server) => server.addresses().then(checkDiallable)));
    const devices = servers.flatMap((server) => [...server.devices]);
    if (!given) memory = createMemory(transport, devices[0], size, isWritable);
    const buffer = given ?? memory?.bytes ?? Buffer.alloc(size);
    // A reply to a read is sent from the memory itself. An addon's is marked already, and Node 26 aborts at exit if it is again.
    if (!given && !memory) markAsUntransferable(buffer.buffer);
    const region = Object.assign(new Emitter<RegionEvents>(), {
      buffer,
      size,
      access,
      close,
      [Symbol.asyncDispose]: close,
    });
    // In a tick of its own, so that a handler which throws or closes the region finds its answer sent.
    const emit = AsyncResource.bind((value: number) => process.nextTick(() => region.emit('notification', value)));
    const peers = new Peers(
      buffer,
      isWritable,
      { ...backingOf(transport).settings, paths: paths.length },
      emit,
      memory?.offer,
    );
    const secret = randomBytes(SECRET_BYTES);
    const onServerClose = (): unknown => servers.every((server) => server.isClosed) && close();
    for (const server of servers) revokers.push(server.add(secret, peers, onServerClose));
    for (const device of devices) revokers.push(device.expose(buffer, isWritable));
    revokers.push(() => peers.close());
    // Not enumerable, so that logging the region does not log its secret.
    const value = encodeToken({ secret, paths, isMappable: memory?.offer !== undefined });
    return Object.defineProperty(region, 'token', { value }) as typeof region & Region;
  } catch (error) {
    await close();
    throw error;
  }
}

/** Memory that a device can register and this host's peers can map, as far as the transport has those. */
function createMemory(transport: Transport, device: RegionDevice | undefined, size: number, isWritable: boolean) {
  const sharing = backingOf(transport).drivers.find(({ driver }) => driver.sharing)?.driver.sharing;
  const own = device?.createMemory(size);
  try {
    return sharing?.share(size, isWritable, own?.bytes) ?? own;
  } catch (error) {
    const message = `This host's peers cannot map a region, so on shared memory they wait for its owner: ${(error as Error).message}`;
    const hint = 'Raise `ulimit -n` and `ulimit -f`. A read-only region needs Linux 5.1 or later.';
    backingOf(transport).settings.warn({ code: 'VERBLINE_FALLBACK', message, hint });
    return device?.createMemory(size);
  }
}

function hostsIn(options: ExposeOptions): (string | undefined)[] {
  if (!Array.isArray(options.host)) return [hostIn("exposeRegion's options", options)];
  checkInteger('The number of hosts', options.host.length, 1, MAX_HOSTS);
  return [...new Set(Array.from(options.host, (host) => checkHost('host', host)))];
}

function checkDiallable(addresses: TransportAddress[]): TransportAddress[] {
  const wildcard = addresses.find(({ host }) => isWildcard(host));
  if (!wildcard) return addresses;
  const message = `A region cannot be exposed on ${wildcard.host}, since its token must name an address that peers can dial`;
  throw new VerblineError('EADDRNOTAVAIL', message, {
    hint: 'Pass addresses of this host as host; `ip address` lists them.',
  });
}
