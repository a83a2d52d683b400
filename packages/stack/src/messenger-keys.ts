import { z } from 'zod';

const KEYS = [
  'ms_initial_backoff',
  'ms_max_backoff',
  'ms_connection_idle_timeout',
  'ms_path_timeout',
  'ms_failback_delay',
  'ms_request_timeout',
  'ms_max_message_size',
  'ms_send_queue_bytes',
  'ms_replay_buffer_bytes',
  'ms_dispatch_throttle_bytes',
  'ms_dispatch_overdraft_bytes',
  'ms_inject_socket_failures',
  'ms_inject_delay_type',
  'ms_inject_delay_max',
  'ms_inject_delay_probability',
  'ms_inject_internal_delays',
  'osd_heartbeat_interval',
  'osd_heartbeat_grace',
  'osd_heartbeat_min_size',
] as const;

const unchecked = z.custom<string | number>().optional();

/**
 * The messenger's settings by name alone, since the stack does not depend on it. They pass through as written, and the
 * messenger checks them; `loadConfig({ schemas: [messengerSettings] })` does so with file and line.
 */
export const messengerKeys = z.object(
  Object.fromEntries(KEYS.map((key) => [key, unchecked])) as Record<(typeof KEYS)[number], typeof unchecked>,
);
