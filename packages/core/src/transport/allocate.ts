import { constants } from 'node:buffer';
import type { Transport } from '../api/contract.js';
import { checkInteger, invalidArgument } from '../util/arguments.js';

/** A transport's method that gives memory of its backend's own, or nothing if the backend has none. */
export const ALLOCATE = Symbol('allocate');

export function allocateOwn(transport: Transport, size: number): Buffer | undefined {
  return (transport as { [ALLOCATE]?(size: number): Buffer | undefined })[ALLOCATE]?.(size);
}

/**
 * A zeroed buffer that the transport can send with no copy and no new registration. It is freed by garbage collection.
 * On TCP it is an ordinary buffer, and so it is at the limit on pinned memory, which `stats()` counts.
 */
export function allocate(transport: Transport, size: number): Buffer {
  if (typeof transport?.connect !== 'function') {
    throw invalidArgument('transport', 'what createTransport resolved to', transport);
  }
  checkInteger('size', size, 0, constants.MAX_LENGTH);
  return (size > 0 ? allocateOwn(transport, size) : undefined) ?? Buffer.alloc(size);
}
