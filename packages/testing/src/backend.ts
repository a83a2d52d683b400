import { isIP } from 'node:net';
import type { Backend } from '@verbline/core/backend/backend';
import { setting } from '@verbline/core/backend/setting';
import { checkObject, invalidArgument } from '@verbline/core/util/arguments';
import { z } from 'zod';
import type { MemoryTarget } from './faults.js';
import { createNetwork, TYPE } from './network.js';

const settings = z.object({
  ms_async_memory_allowance: setting.size({
    default: 4 * 1024 * 1024,
    min: 1,
    description: 'Bytes that a connection can write while its peer does not read.',
  }),
});

export interface MemoryOptions {
  /** IP addresses that exist on this network, besides loopback's. */
  addresses?: readonly string[];
}

/** Each fault holds for what is dialled to `target`, or with no target for everything. */
export interface MemoryBackend extends Backend<typeof settings> {
  /** Fails both ends of each open connection with `ECONNRESET`, and drops what is on its way. */
  cut(target?: MemoryTarget): void;
  /** Holds back data, ends and dials, as a dead link would, and loses nothing. Returns the function that ends it. */
  stall(target?: MemoryTarget): () => void;
  /** Fails dials with `ECONNREFUSED`, and leaves open connections alone. Returns the function that ends it. */
  refuse(target?: MemoryTarget): () => void;
}

/** `async+memory`: a network inside this process. Transports reach each other only if they share the backend. */
export function createMemoryBackend(options: MemoryOptions = {}): MemoryBackend {
  checkObject("createMemoryBackend's options", options);
  const { addresses = [] } = options;
  if (!Array.isArray(addresses) || !addresses.every((address) => isIP(address))) {
    throw invalidArgument('addresses', 'an array of IP addresses', addresses);
  }
  const network = createNetwork([...addresses]);
  return {
    name: TYPE,
    settings,
    probe: () => ({ usable: true }),
    create: ({ ms_async_memory_allowance: allowance }) => ({
      listen: (request) => network.listen(request, allowance),
      connect: (request) => network.connect(request, allowance),
    }),
    ...network.faults,
  };
}
