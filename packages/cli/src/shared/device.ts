import type { Provider } from '@verbline/verbs';

/** Opens a device to read its attributes. It posts no work, so there are no events to handle. */
export function inspectDevice<Result>(
  provider: Provider,
  name: string,
  inspect: (device: ReturnType<Provider['open']>) => Result,
): Result {
  const device = provider.open(name, { completion: () => 0, postFailed() {}, queuePairFailed() {}, fatal() {} });
  using _open = { [Symbol.dispose]: () => device.close() };
  return inspect(device);
}
