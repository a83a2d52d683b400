import type { Backend } from '@verbline/core/backend/backend';
import { BackendRegistry } from '@verbline/core/backend/registry';
import { invalidArgument } from '@verbline/core/util/arguments';
import { createIwarpBackend } from '@verbline/iwarp/backend';
import { posixBackend } from '@verbline/posix/backend';
import { createRdmaBackend } from '@verbline/rdma/backend';
import { shmBackend } from '@verbline/shm/backend';

export const builtInBackends = [posixBackend, createRdmaBackend(), createIwarpBackend(), shmBackend] as const;

export function createRegistry(outside: readonly Backend[] = []): BackendRegistry {
  if (!Array.isArray(outside)) throw invalidArgument('backends', 'an array of backends', outside);
  return new BackendRegistry(outside, builtInBackends);
}
