// A Ceph daemon aborts if it cannot resolve the GID that we send: one of another IP version than its own, or one that
// no neighbour answers for. We must send ours before we learn its, so we choose exactly as Ceph's own client does.
import { BlockList } from 'node:net';
import { familyOf } from '@verbline/core/util/address';
import { VerblineError } from '@verbline/core/util/errors';
import { formatGid, gidOfAddress, type PortGid, type PortResolver, type Provider } from '@verbline/verbs';
import { describeGids, GidChooser, isLinkLocalGid } from './gid.js';
import type { RdmaSettings } from './settings.js';
import type { ChooseGid } from './tcp/connector.js';

export function cephGidChooser(resolver: PortResolver, settings: RdmaSettings): ChooseGid {
  const { provider } = resolver;
  const { ms_async_rdma_gid_idx: index } = settings;
  const gids = new GidChooser(resolver, {
    ...settings,
    ms_async_rdma_local_gid: '',
    ms_async_rdma_roce_ver: undefined,
  });
  return (local, remote) => {
    const { port } = gids.choose(local);
    const gid = provider.gid(port.device, port.port, index ?? 0);
    const fault = gid ? whyUnreachable(provider, { port, gid }, local, remote) : 'is an empty entry';
    if (gid && !fault) return { port, gid };
    const message = `Ceph would abort on GID index ${index ?? 0} of ${port.device}, which ${fault}. This host's GIDs: ${describeGids(resolver.scan())}`;
    throw new VerblineError('ERR_VERBLINE_NO_GID', message, {
      hint: "Set ms_async_rdma_gid_idx, here and for Ceph's daemons, to an entry that holds the host's own IP address.",
    });
  };
}

/** Only RoCE v2 resolves a GID through the IP stack. */
function whyUnreachable(provider: Provider, { gid }: PortGid, local: string, remote?: string): string | undefined {
  if (gid.roceVersion !== 2 || !isLinkLocalGid(gid.raw)) return undefined;
  const own = provider.addresses().filter(({ netdev }) => netdev === gid.netdev);
  const has = (raw: Buffer | undefined): boolean =>
    own.some(({ address }) => raw?.equals(gidOfAddress(address) as Buffer));
  if (!has(gid.raw)) return `is ${formatGid(gid.raw)}, an address that ${gid.netdev} does not have`;
  // If the TCP connection runs on another network, it says nothing of this one.
  if (remote === undefined || !has(gidOfAddress(local))) return undefined;
  const link = new BlockList();
  for (const { address, prefix } of own) link.addSubnet(address, prefix, familyOf(address));
  return link.check(remote, familyOf(remote)) ? undefined : `is link-local, while ${remote} is behind a router`;
}
