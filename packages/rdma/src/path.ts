import { VerblineError } from '@verbline/core';
import { formatGid, type Path, type PortGid } from '@verbline/verbs';

const HOP_LIMIT = 64;
const SUBNET_PREFIX_BYTES = 8;

/** Within one InfiniBand subnet the LID is enough, unless either end needs a global routing header. */
export function pathTo(source: PortGid, peer: { gid: Buffer; lid: number }, isGlobal: boolean): Path {
  const sameSubnet = peer.gid.compare(source.gid.raw, 0, SUBNET_PREFIX_BYTES, 0, SUBNET_PREFIX_BYTES) === 0;
  const global = {
    gid: peer.gid,
    sourceGidIndex: source.gid.index,
    hopLimit: HOP_LIMIT,
    trafficClass: 0,
    flowLabel: 0,
  };
  const isInfiniBand = source.port.kind === 'infiniband';
  // Some RoCE drivers report a LID, which means nothing.
  const local = { port: source.port.port, lid: isInfiniBand ? peer.lid : 0, serviceLevel: 0 };
  return isInfiniBand && sameSubnet && !isGlobal ? local : { ...local, global };
}

export function describePath({ port, gid }: PortGid, peerGid: Buffer): string {
  return `from GID ${formatGid(gid.raw)} (${port.device} index ${gid.index}) to GID ${formatGid(peerGid)}`;
}

export function noPath(description: string, { lid, serviceLevel }: Path, cause: unknown): VerblineError {
  const hint =
    lid === 0
      ? 'Both GIDs must be of one IP version and reach each other. Remove ms_async_rdma_gid_idx and _local_gid.'
      : `Check that the subnet manager allows service level ${serviceLevel}, or remove ms_async_rdma_sl.`;
  return new VerblineError('EHOSTUNREACH', `There is no RDMA path ${description}`, { hint, cause });
}
