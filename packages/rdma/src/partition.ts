import { VerblineError } from '@verbline/core';
import { ownAddress, type PortInfo, type Provider } from '@verbline/verbs';

const FULL_MEMBER = 0x8000;

/** An entry of a port's P_Key table. */
export interface Partition {
  index: number;
  /** Whether a setting names it. Otherwise it comes from the interface, and is used only if the peer has one too. */
  isSet: boolean;
}

/** The InfiniBand partition of `ms_async_rdma_pkey`, or else of the IPoIB interface that has this local address. */
export function choosePartition(
  provider: Provider,
  setting: string,
  { device, port, kind }: PortInfo,
  address: string,
): Partition | undefined {
  if (kind !== 'infiniband') return undefined;
  const isSet = setting !== '';
  const key = isSet ? Number(setting) : ownAddress(provider, address)?.pkey;
  if (key === undefined) return undefined;
  const table = provider.pkeys(device, port);
  // Two limited members cannot talk to each other, so a full membership comes first.
  const index = [key | FULL_MEMBER, key & ~FULL_MEMBER].map((entry) => table.indexOf(entry)).find((at) => at >= 0);
  if (index !== undefined) return { index, isSet };
  if (!isSet) return undefined;
  const known = table.filter((entry) => entry & ~FULL_MEMBER).map((entry) => `0x${entry.toString(16)}`);
  const message = `ms_async_rdma_pkey is ${setting}, but ${device} port ${port} has only ${known.join(', ') || 'empty entries'}`;
  throw new VerblineError('ERR_VERBLINE_NO_DEVICE', message, {
    hint: "Name one of those, or add the port to that partition in the subnet manager's partitions.conf.",
  });
}
