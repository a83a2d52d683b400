import { type Backend, type OpenOptions, openBackend, type Transport } from '@verbline/core';
import { BackendRegistry, parseMsType } from '@verbline/core/internal';
import { posix } from '@verbline/posix';

export interface TransportOptions extends OpenOptions {
  /** Outside backends that `msType` may name. */
  backends?: readonly Backend[];
}

/** Gives the transport that `msType` names. Reads no file and no environment, and rejects if it cannot run here. */
export async function createTransport(
  msType?: string,
  settings: Record<string, unknown> = {},
  options: TransportOptions = {},
): Promise<Transport> {
  const registry = new BackendRegistry([posix, ...(options.backends ?? [])]);
  return openBackend(registry.get(parseMsType(msType, settings.ms_async_rdma_type).join(',')), settings, options);
}
