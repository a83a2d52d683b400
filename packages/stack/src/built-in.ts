import type { Backend } from '@verbline/core';
import { BackendRegistry, invalidArgument } from '@verbline/core/internal';
import { iwarp } from '@verbline/iwarp';
import { posix } from '@verbline/posix';
import { rdma } from '@verbline/rdma';
import { shm } from '@verbline/shm';

export const builtInBackends = [posix, rdma, iwarp, shm] as const;

export function createRegistry(outside: readonly Backend[] = []): BackendRegistry {
  if (!Array.isArray(outside)) throw invalidArgument('backends', 'an array of backends', outside);
  return new BackendRegistry([...builtInBackends, ...outside]);
}
