import type { ConnectionStats } from '@verbline/core/api/stats';
import { formatBytes } from '@verbline/core/util/text';
import type { NetworkView } from '@verbline/stack/internal';
import { type DeviceLimits, READS_IN_FLIGHT } from '@verbline/verbs';
import { type HostFinding, note, ok } from './finding.js';
import type { Machine } from './machine.js';

/** A daemon of a small cluster has about this many. */
const ENOUGH_CONNECTIONS = 1000;

/** How many connections a process can have, going by what a new one has just pinned. */
export function checkCapacity(
  { provider }: Machine,
  view: NetworkView,
  { limits }: { limits: DeviceLimits },
  { device, pinnedBytes, queueBytes = 0 }: NonNullable<ConnectionStats['rdma']>,
): HostFinding {
  const each = pinnedBytes + queueBytes;
  const bounds: [count: number, cause: string, remedy?: string][] = [
    [provider.lockLimit() / each, 'the locked-memory limit', 'For more, raise `ulimit -l` or LimitMEMLOCK.'],
    [view.get('ms_async_rdma_max_pinned') / each, 'ms_async_rdma_max_pinned', 'For more, raise that setting.'],
    [view.get('ms_async_rdma_max_connections'), 'ms_async_rdma_max_connections', 'For more, raise that setting.'],
    [limits.maxQueuePairs, "the device's number of queue pairs"],
    [(limits.maxReadsServedInAll || Infinity) / READS_IN_FLIGHT, "the device's budget of incoming READs"],
  ];
  const [count, cause, remedy] = bounds.reduce((least, bound) => (bound[0] < least[0] ? bound : least));
  const message = `${cause} allows about ${Math.floor(count)} connections on ${device}, where an idle one pins ${formatBytes(each)}`;
  return count < ENOUGH_CONNECTIONS ? note('capacity', message, remedy) : ok('capacity', message);
}
