import type { AddressInfo } from 'node:net';
import type { Listener, TransportAddress } from '@verbline/core/api/contract';
import { QueueingListener } from '@verbline/core/transport/listener';

/**
 * One listener in front of several. It goes on while any of them does: `onLoss` hears of each that fails before the
 * last, whose failure is the listener's own.
 */
export function joinListeners(
  parts: Listener[],
  address: AddressInfo,
  describe: (addresses: TransportAddress[]) => TransportAddress[],
  onLoss: (part: Listener, error: Error) => void = () => {},
): Listener {
  const joined = new QueueingListener();
  const working = new Set(parts);
  const open = new Set(parts);
  for (const part of parts) {
    part.on('connection', (connection) => joined.offer(connection));
    part.on('error', (error) => {
      working.delete(part);
      if (working.size === 0) return joined.fail(error);
      onLoss(part, error);
    });
    part.once('close', () => {
      open.delete(part);
      if (open.size === 0) void joined.close();
    });
  }
  const forAll = (method: 'ref' | 'unref' | 'close') => Promise.all(parts.map((part) => part[method]()));
  const close = async (): Promise<void> => void (await forAll('close'));
  const addresses = (): TransportAddress[] => describe([...working].flatMap((part) => part.addresses()));
  return joined.bound({ address, ref: () => void forAll('ref'), unref: () => void forAll('unref'), close }, addresses);
}
