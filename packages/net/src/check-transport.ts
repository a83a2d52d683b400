import type { Transport } from '@verbline/core';
import { invalidArgument } from '@verbline/core/lean';

/** Catches a forgotten `await` here, and not in the middle of the first request. */
export function checkTransport(transport: Transport): void {
  if (typeof transport?.connect === 'function' && typeof transport.listen === 'function') return;
  throw invalidArgument('transport', 'a Transport, such as `await createTransport()` gives', transport);
}
