import type { Backend } from '@verbline/core';
import { BackendRegistry, invalidArgument } from '@verbline/core/internal';
import { posix } from '@verbline/posix';

export const builtInBackends = [posix] as const;

export function createRegistry(outside: readonly Backend[] = []): BackendRegistry {
  if (!Array.isArray(outside)) throw invalidArgument('backends', 'an array of backends', outside);
  return new BackendRegistry([...builtInBackends, ...outside]);
}
