import type { PortInfo, Provider } from '@verbline/verbs';

/** Opens a port's device to read the attributes of both. It posts no work, so there are no events to handle. */
export function inspectPort(provider: Provider, { device, port }: Pick<PortInfo, 'device' | 'port'>) {
  const opened = provider.open(device, { completion: () => 0, postFailed() {}, queuePairFailed() {}, fatal() {} });
  using _open = { [Symbol.dispose]: () => opened.close() };
  return { ...opened.port(port), limits: opened.limits, pageBytes: opened.pageBytes };
}
