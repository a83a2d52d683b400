import { spec, type ValuesOf } from '@verbline/core/backend/setting-spec';

const KiB = 1024;
const MiB = 1024 * KiB;
const DAY = 86400;

/** Reads `7400-7499`, or one port. */
export function parsePortRange(text: string): [first: number, last: number] | undefined {
  const [, from, to = from] = /^(\d{1,5})(?:\s*-\s*(\d{1,5}))?$/.exec(text) ?? [];
  const [first, last] = [Number(from), Number(to)];
  return first > 0 && first <= last && last <= 65535 ? [first, last] : undefined;
}

/** The settings of both RDMA backends. */
export const verbsSpecs = {
  ms_async_rdma_type: spec.choice(['ib', 'iwarp'], {
    default: 'ib',
    description: "With `iwarp`, `async+rdma` means `async+iwarp`. This is Ceph's spelling.",
  }),
  ms_async_rdma_cm: spec.boolean({
    default: false,
    description:
      'Joins InfiniBand and RoCE queue pairs by rdma-cm, and not by records over TCP. iWARP always uses rdma-cm.',
  }),
  ms_async_rdma_cm_ports: spec.text(
    {
      default: '',
      isAutomatic: true,
      description: 'The ports at which a listener takes rdma-cm, for a firewall to admit. Unset, any free one.',
    },
    { allowed: 'a range of ports, such as 7400-7499', accepts: (text) => parsePortRange(text) !== undefined },
  ),
  ms_async_rdma_wire: spec.choice(['verbline', 'ceph'], {
    default: 'verbline',
    description:
      "With `ceph`, a transport dials Ceph's own daemons and cannot listen. `verbline/ceph` sets it by itself.",
  }),
  ms_async_rdma_device_name: spec.text({
    default: '',
    isAutomatic: true,
    description: 'The RDMA device, such as `mlx5_0`. Unset, it is the one behind the local address.',
  }),
  ms_async_rdma_port_num: spec.integer({
    default: undefined,
    min: 1,
    max: 255,
    description: "The device's port. Unset, it is the one behind the local address.",
  }),
  ms_async_rdma_dscp: spec.integer({
    default: 96,
    max: 255,
    description: 'The whole traffic-class byte, which is four times the DSCP: 96 means DSCP 24.',
  }),
  ms_async_rdma_sl: spec.integer({
    default: 3,
    max: 15,
    isAutomatic: true,
    description:
      "The service level. Unset, it is 3 on RoCE, and on InfiniBand the subnet manager's under rdma-cm, or else 0.",
  }),
  ms_async_rdma_mtu: spec.size({
    default: 4096,
    min: 256,
    max: 4096,
    description: "A ceiling on the path MTU, which is otherwise the smaller of the two ports' own.",
  }),
  ms_async_rdma_polling_us: spec.integer({
    default: 200,
    max: 1_000_000,
    description: 'Microseconds for which a busy device is polled before the process sleeps. 0 never polls.',
  }),
  ms_async_rdma_buffer_size: spec.size({
    default: 64 * KiB,
    min: 4 * KiB,
    isAutomatic: true,
    description:
      'A ceiling on one SEND, of at most 256 KiB. Unset, bulk traffic may use all of that, and 64 KiB is the unit of the next two.',
  }),
  ms_async_rdma_send_buffers: spec.integer({
    default: undefined,
    min: 1,
    description: 'A ceiling on the send buffers of each device, in units of `ms_async_rdma_buffer_size`.',
  }),
  ms_async_rdma_receive_buffers: spec.integer({
    default: 0,
    description: 'A ceiling on the receive buffers of each device, in the same units. 0 sets none.',
  }),
  ms_async_rdma_receive_queue_len: spec.integer({
    default: undefined,
    min: 4,
    description: 'A ceiling on `ms_async_rdma_queue_depth`.',
  }),
  ms_async_rdma_queue_depth: spec.integer({
    default: undefined,
    min: 4,
    max: 256,
    description: "Requests in each of a connection's two queues. Unset, it is 64 or the device's limit.",
  }),
  ms_async_rdma_max_inline: spec.size({
    default: undefined,
    max: KiB,
    description: 'The largest SEND that goes inline, with its 8-byte header. Unset, it is what fits, up to 128.',
  }),
  ms_async_rdma_max_window: spec.size({
    default: 2 * MiB,
    min: 16 * KiB,
    description: 'The most receive buffers, and the most send buffers, that one busy connection holds.',
  }),
  ms_async_rdma_max_pinned: spec.size({
    default: 512 * MiB,
    min: 4 * KiB,
    isAutomatic: true,
    description:
      'The most memory that the process pins, worker threads included. A lower locked-memory limit wins. Unset, it is 512 MiB, and regions do not count.',
  }),
  ms_async_rdma_max_connections: spec.integer({
    default: 16384,
    min: 1,
    description: 'Connections that one transport may have. Past it, a new one is refused.',
  }),
  ms_async_rdma_zero_copy_threshold: spec.size({
    default: undefined,
    description: 'No effect. To send with no copy, use `allocate`.',
  }),
  ms_async_rdma_allowance: spec.size({
    default: 4 * MiB,
    min: 1,
    description: 'Unread bytes that a connection holds, unpinned, before it stops its peer.',
  }),
  ms_async_rdma_allowance_total: spec.size({
    default: 256 * MiB,
    min: 1,
    description: 'A cap on the unread bytes of all connections on one thread.',
  }),
  ms_async_rdma_keepalive_interval: spec.number({
    default: 10,
    max: DAY,
    description: "Seconds of silence after which the peer's device is probed. 0 never probes.",
  }),
  ms_async_rdma_keepalive_timeout: spec.number({
    default: 10,
    min: 0.25,
    max: DAY,
    description: "Seconds for which neither the probe nor the peer's kernel may answer before `ETIMEDOUT`.",
  }),
  ms_async_rdma_frozen_timeout: spec.number({
    default: 0,
    max: DAY,
    description: "Seconds for which the peer's process may be stopped or busy before `ETIMEDOUT`. 0 waits for ever.",
  }),
  ms_async_rdma_linger: spec.number({
    default: 5,
    max: DAY,
    description:
      "Seconds for which a destroyed connection waits for a peer's device that takes none of its last bytes.",
  }),
};

export type VerbsSettings = ValuesOf<typeof verbsSpecs>;
