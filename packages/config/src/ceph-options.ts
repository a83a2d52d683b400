const ONE_LOOP = "connections run on Node's own event loop";
const DEBUGGING = "it is a switch for debugging Ceph's own messenger";
const MSGR2_ONLY = 'only msgr2 is spoken';

/** Ceph's `ms_` options, with why each has no effect where no schema takes it up. */
const WITHOUT_EFFECT: [RegExp, string][] = [
  [/^ms_async_rdma_support_srq$/, 'no shared receive queue is ever used'],
  [/^ms_async_rdma_enable_hugepage$/, 'buffers are small, and grow on demand'],
  [/^ms_async_(op_threads|max_op_threads|reap_threshold|set_affinity|affinity_cores|send_inline)$/, ONE_LOOP],
  [/^ms_async_transport_type$/, 'ms_type chooses the transport'],
  [/^ms_tcp_(rcvbuf|prefetch_max_size)$/, "Node and the kernel size a socket's buffers"],
  [/^ms_tcp_read_timeout$/, 'Ceph itself has replaced it with ms_connection_idle_timeout'],
  [/^ms_max_accept_failures$/, 'a failed accept never ends the process'],
  [/^ms_bind_msgr[12]$/, MSGR2_ONLY],
  [/^ms_(crc_header|nocrc)$/, 'frames always carry their checksums'],
  [/^ms_pq_(max_tokens_per_priority|min_cost)$/, "the dispatch queue is not Ceph's"],
  [/^ms_learn_addr_from_peer$/, 'an address comes from the configuration alone'],
  [/^ms_(osd_compress|compress)_\w+$/, 'frames are never compressed'],
  [/^ms_dpdk_\w+$/, 'there is no DPDK backend'],
  [/^ms_inject_(socket_failures|delay_(type|msg_type|max|probability)|internal_delays|network_congestion)$/, DEBUGGING],
  [/^ms_blackhole_(mon|osd|mds|mgr|client)$/, DEBUGGING],
  [/^ms_die_on_(bad_msg|unhandled_msg|old_message|skipped_message|bug)$/, DEBUGGING],
  [/^ms_dump_(on_send|corrupt_message_level)$/, DEBUGGING],
];

export function whyWithoutEffect(key: string): string | undefined {
  return WITHOUT_EFFECT.find(([pattern]) => pattern.test(key))?.[1];
}

const SUBSYSTEMS = `admin auth bdev bluefs bluestore cephfs cephx client crush debug err filestore fsid heartbeat host
  journal log mds mgr mon objecter osd paxos pid rados rbd rgw rocksdb run setgroup setuser`.split(/\s+/);

/** Whether a key looks like an option of a part of Ceph other than its messenger. */
export function isOfOtherSubsystem(key: string): boolean {
  return SUBSYSTEMS.includes(key.split('_', 1)[0] as string);
}
