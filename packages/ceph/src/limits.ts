import type { Config } from '@verbline/config';

/** On Ceph's RDMA wire a connection pins over 2 MiB, and each reply takes one of its 16 receives. */
const ON_RDMA = { parallel: 2, inFlight: 8 };
const ON_TCP = { parallel: Number.POSITIVE_INFINITY, inFlight: 64 };
const DAY = 86_400_000;

export type Limits = ReturnType<typeof readLimits>;

export const milliseconds = (config: Config, key: string): number => Math.ceil((config.get(key) as number) * 1000);

/** For a transport of that type. Times are in milliseconds. */
export function readLimits(config: Config, type: string) {
  const { parallel, inFlight } = /async\+(rdma|iwarp)/.test(type) ? ON_RDMA : ON_TCP;
  return {
    inFlight,
    parallel: Math.min(parallel, (config.get('mon_client_hunt_parallel') as number) || parallel),
    timeout: milliseconds(config, 'ms_request_timeout'),
    /** What a monitor has in the first round. The members of a list are dialled in turn. */
    huntTimeout: milliseconds(config, 'mon_client_hunt_interval') * type.split(',').length,
    /** Between rounds. */
    pause: milliseconds(config, 'ms_initial_backoff'),
    maxPause: milliseconds(config, 'ms_max_backoff'),
    pingInterval: milliseconds(config, 'mon_client_ping_interval'),
    pingTimeout: milliseconds(config, 'mon_client_ping_timeout') || DAY,
  };
}
