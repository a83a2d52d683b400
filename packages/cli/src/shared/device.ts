import type { Fabric } from '@verbline/verbs';

/** Opens a device to read its attributes. It posts no work, so there are no events to handle. */
export function inspectDevice<Result>(
  fabric: Fabric,
  name: string,
  inspect: (device: ReturnType<Fabric['open']>) => Result,
): Result {
  const device = fabric.open(name, { completion() {}, postFailed() {}, queuePairFailed() {}, fatal() {} });
  using _open = { [Symbol.dispose]: () => device.close() };
  return inspect(device);
}
