import { spec } from '@verbline/core/backend/setting-spec';
import { lazySchemaOf, type SchemaOf } from '@verbline/core/backend/spec-schema';
import { splitList } from '@verbline/core/util/text';

const KiB = 1024;
const MiB = 1024 * KiB;
const DAY = 86400;

function modes(whose: string) {
  const description = `Connection modes ${whose}. Without crc, such a messenger needs \`tls\`.`;
  const accepts = (text: string) => splitList(text).every((word) => /^(crc|secure)$/i.test(word));
  return spec.text({ default: 'crc secure', description }, { allowed: 'a list of crc, secure', accepts });
}

/** The settings of the messenger and of heartbeats. Names and units are Ceph's wherever Ceph has the setting. */
export const messengerSpecs = {
  ms_initial_backoff: spec.number({
    default: 0.2,
    min: 0.001,
    max: DAY,
    description: 'Seconds before a session dials again after its first failure. Each failure doubles the wait.',
  }),
  ms_max_backoff: spec.number({
    default: 15,
    min: 0.001,
    max: DAY,
    description: 'The most seconds between two dials of a session.',
  }),
  ms_connection_idle_timeout: spec.number({
    default: 900,
    max: 365 * DAY,
    description:
      "Seconds without traffic until a session's connection is closed, and until a session that a peer began is given up if that peer is gone. 0 is never.",
  }),
  ms_path_timeout: spec.number({
    default: 10,
    max: DAY,
    description:
      'Seconds for which a lossless session learns nothing, though it asks, until it takes its connection for dead and dials again. 0 is never.',
  }),
  ms_failback_delay: spec.number({
    default: 10,
    max: DAY,
    description:
      'Seconds for which the preferred backend of a list must answer every probe before a lossless session returns to it. 0 is never to return.',
  }),
  ms_request_timeout: spec.number({
    default: 30,
    min: 0.001,
    max: 24 * DAY,
    description: 'Seconds that a request waits for its reply, unless the call says otherwise.',
  }),
  ms_max_message_size: spec.size({
    default: 128 * MiB,
    min: 4 * KiB,
    max: 2048 * MiB,
    description: 'The largest message that is sent or received: its front, middle and data together.',
  }),
  ms_send_queue_bytes: spec.size({
    default: 8 * MiB,
    min: 1,
    description: 'Bytes that a session queues for writing before `send` waits.',
  }),
  ms_replay_buffer_bytes: spec.size({
    default: 32 * MiB,
    min: 1,
    description: "Bytes that a session writes ahead of the peer's acknowledgement, and so keeps for replay.",
  }),
  ms_dispatch_throttle_bytes: spec.size({
    default: 100 * MiB,
    description:
      'Bytes of messages that handlers may hold, and also of messages and streams that wait unread. 0 is no limit.',
  }),
  ms_dispatch_overdraft_bytes: spec.size({
    default: 256 * MiB,
    description:
      'Bytes by which the throttle may be passed when handlers are stuck waiting for peers, and by which the replies of all sessions may pass their send queues.',
  }),
  ms_max_streams: spec.integer({
    default: 128,
    min: 1,
    max: 65536,
    description: 'Streams that each end of a session may have open. Then `openStream` waits.',
  }),
  ms_stream_window_bytes: spec.size({
    default: 2 * MiB,
    min: 4 * KiB,
    max: 1024 * MiB,
    description: 'The most bytes that a peer may send on one stream ahead of its reader.',
  }),
  ms_client_mode: modes('of a client'),
  ms_service_mode: modes('of a daemon towards clients'),
  ms_cluster_mode: modes('between daemons'),
  ms_mon_service_mode: modes('of a mon towards clients'),
  ms_mon_cluster_mode: modes('between mons'),
  ms_inject_socket_failures: spec.integer({
    default: 0,
    description: 'For tests: fails about one read or write of a messenger in this many. 0 is none.',
  }),
  ms_inject_delay_type: spec.text({
    default: '',
    description: 'For tests: delays messages from peers of these entity types, such as "osd client".',
  }),
  ms_inject_delay_max: spec.number({
    default: 1,
    max: DAY,
    description: 'For tests: the most seconds by which a message is delayed.',
  }),
  ms_inject_delay_probability: spec.number({
    default: 0,
    max: 1,
    description: 'For tests: the chance that a message from such a peer is delayed.',
  }),
  ms_inject_internal_delays: spec.number({
    default: 0,
    max: DAY,
    description: 'For tests: the most seconds for which each end pauses in a handshake, just before sessions can race.',
  }),
  osd_heartbeat_interval: spec.number({
    default: 6,
    min: 0.01,
    max: 60,
    description: 'The most seconds between two heartbeats to a peer.',
  }),
  osd_heartbeat_grace: spec.number({
    default: 20,
    min: 0.02,
    max: DAY,
    description: 'Seconds without an answer until a peer is reported.',
  }),
  osd_heartbeat_min_size: spec.size({
    default: 2000,
    max: 64 * KiB,
    description: 'Bytes to which heartbeats and their answers are padded, so that a wrong MTU shows.',
  }),
};

/** The same as a zod schema. */
export const messengerSettings: SchemaOf<typeof messengerSpecs> = lazySchemaOf(messengerSpecs);
