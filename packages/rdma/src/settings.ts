import { spec, type ValuesOf } from '@verbline/core/backend/setting-spec';
import { gidOfAddress, verbsSpecs } from '@verbline/verbs';

/** Its top bit says only whether a member is a full one, and the rest must not be 0. */
const PKEY = /^0x(?!0+$|8000$)[\da-f]{1,4}$/i;

export const rdmaSpecs = {
  ...verbsSpecs,
  ms_async_rdma_gid_idx: spec.integer({
    default: undefined,
    max: 255,
    description:
      "The index of the source GID. Unset, it is the GID of the local address, or on Ceph's wire 0, as in Ceph.",
  }),
  ms_async_rdma_local_gid: spec.text(
    {
      default: '',
      isAutomatic: true,
      description: 'The source GID, such as `::ffff:192.0.2.1`. It differs on each host, so it is best left unset.',
    },
    { allowed: 'a GID, written as an IP address', accepts: (text) => gidOfAddress(text) !== undefined },
  ),
  ms_async_rdma_pkey: spec.text(
    {
      default: '',
      isAutomatic: true,
      description: "The InfiniBand partition. Unset, it is that of the local address's interface, or the port's first.",
    },
    { allowed: 'a partition key in hex, such as 0x8001', accepts: (text) => PKEY.test(text) },
  ),
  ms_async_rdma_roce_ver: spec.integer({
    default: undefined,
    max: 1,
    description: "In Ceph's numbering: 0 is RoCE v1 and 1 is RoCE v2. Unset, v2 is preferred.",
  }),
};

export type RdmaSettings = ValuesOf<typeof rdmaSpecs>;
