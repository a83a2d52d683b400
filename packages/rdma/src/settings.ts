import { setting } from '@verbline/core';
import { gidOfAddress, verbsSettings } from '@verbline/verbs';
import type { z } from 'zod';

const localGid = setting.text({
  default: '',
  description: 'The source GID, such as `::ffff:192.0.2.1`. It differs on each host, so it is best left unset.',
});

export const rdmaSettings = verbsSettings.extend({
  ms_async_rdma_gid_idx: setting.integer({
    default: undefined,
    max: 255,
    description:
      "The index of the source GID. Unset, it is the GID of the local address, or on Ceph's wire 0, as in Ceph.",
  }),
  ms_async_rdma_local_gid: localGid
    .refine((text) => text === '' || gidOfAddress(text) !== undefined, 'must be a GID, written as an IP address')
    .meta({ ...localGid.meta(), allowed: 'a GID, written as an IP address' }),
  ms_async_rdma_roce_ver: setting.integer({
    default: undefined,
    max: 1,
    description: "In Ceph's numbering: 0 is RoCE v1 and 1 is RoCE v2. Unset, v2 is preferred.",
  }),
});

export type RdmaSettings = z.output<typeof rdmaSettings>;
