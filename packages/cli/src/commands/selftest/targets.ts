import { isIPv4 } from 'node:net';
import type { Backend } from '@verbline/core/backend/backend';
import { LOOPBACK, withoutZone } from '@verbline/core/util/address';
import type { NetworkView } from '@verbline/stack/internal';
import { addressesOn, nativeProvider, type PortInfo } from '@verbline/verbs';
import { iwarp, rdma } from './backends.js';

/** The ways to connect. A server takes a port for each, in this order. */
const SETUPS: readonly { name: string; backend: Backend; cm: boolean }[] = [
  { name: 'async+rdma over TCP', backend: rdma, cm: false },
  { name: 'async+rdma by rdma-cm', backend: rdma, cm: true },
  { name: 'async+iwarp', backend: iwarp, cm: true },
];

/** One way to connect on one port of a device. */
export interface Target {
  port: PortInfo;
  setup: string;
  portOffset: number;
  backend: Backend;
  settings: Record<string, unknown>;
  host: string;
  /** Why it cannot be tried. */
  skip: string | undefined;
}

/** The RDMA settings that were given, which the test uses and the report shows. */
export function givenSettings(view: NetworkView, backend: Backend): Record<string, unknown> {
  const inputs = Object.entries(view.inputs(Object.keys(backend.settings.shape)));
  return Object.fromEntries(inputs.filter(([key, value]) => value !== undefined && key !== 'ms_async_rdma_wire'));
}

/** Each set-up of each port that the settings allow. Given a local address, only the ports that it can serve. */
export function findTargets(view: NetworkView, local?: string): Target[] {
  const provider = nativeProvider();
  const [name, number] = [view.get('ms_async_rdma_device_name'), view.get('ms_async_rdma_port_num')];
  const addressOn = (port: PortInfo): string | undefined => {
    const own = addressesOn(provider, port).map(({ address }) => address);
    if (local) return own.includes(withoutZone(local)) ? local : undefined;
    return own.find(isIPv4) ?? own.find((address) => !address.startsWith('fe80:'));
  };
  const ports = provider.ports().filter(({ device, port }) => (name || device) === device && (number ?? port) === port);

  return ports.flatMap((port) => {
    const own = addressOn(port);
    return SETUPS.flatMap(({ name: setup, backend, cm }, portOffset): Target[] => {
      if ((backend === iwarp) !== (port.kind === 'iwarp')) return [];
      // Without IPoIB, InfiniBand is set up over any TCP network.
      const anyServes = port.kind === 'infiniband' && !cm && !(local && provider.ports().some(addressOn));
      const host = own ?? (anyServes ? (local ?? LOOPBACK) : undefined);
      if (local && !host) return [];
      const place = { ms_async_rdma_device_name: port.device, ms_async_rdma_port_num: port.port };
      const settings = { ...givenSettings(view, backend), ...place, ms_async_rdma_cm: cm };
      const noAddress = host === undefined ? 'its interface has no IP address' : undefined;
      const skip = port.state === 'ACTIVE' ? noAddress : `the port is ${port.state}`;
      return [{ port, setup, portOffset, backend, settings, host: host ?? LOOPBACK, skip }];
    });
  });
}
