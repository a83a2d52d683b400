import { setting } from '@verbline/core';
import { gidOfAddress, verbsSettings } from '@verbline/verbs';
import type { z } from 'zod';

const localGid = setting.text({
  default: '',
  description: 'The source GID, such as `::ffff:192.0.2.1`. It differs on each host, so it is best left unset.',
});

/** Its top bit says only whether a member is a full one, and the rest must not be 0. */
const PKEY = /^0x(?!0+$|8000$)[\da-f]{1,4}$/i;

const pkey = setting.text({
  default: '',
  description: "The InfiniBand partition. Unset, it is that of the local address's interface, or the port's first.",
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
  ms_async_rdma_pkey: pkey
    .refine((text) => text === '' || PKEY.test(text), 'must be a partition key in hex, such as 0x8001')
    .meta({ ...pkey.meta(), allowed: 'a partition key in hex, such as 0x8001' }),
  ms_async_rdma_roce_ver: setting.integer({
    default: undefined,
    max: 1,
    description: "In Ceph's numbering: 0 is RoCE v1 and 1 is RoCE v2. Unset, v2 is preferred.",
  }),
});

export type RdmaSettings = z.output<typeof rdmaSettings>;
