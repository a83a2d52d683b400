// The test of one direction of one pair. The large messages and the bulk go one way, so a fault shows its direction.
import { randomInt } from 'node:crypto';
import type { Transport, TransportAddress } from '@verbline/core';
import { Flow } from '../../shared/echo/client.js';
import { quantile, round } from '../../shared/format.js';
import { toWarning } from '../../shared/report.js';
import { cut } from '../../shared/streams.js';
import type { Measurement } from './messages.js';

const SMALL = { size: 64, depth: 1, count: 20 };
/** Larger than any MTU, and than IPoIB's in connected mode. */
const LARGE = { size: 96 * 1024, depth: 1, count: 2 };
const BULK = { size: 256 * 1024, depth: 4 };

export interface MeasureOptions {
  /** Seconds of bulk transfer. */
  duration: number;
  /** Seconds for which the peer may be silent. */
  timeout: number;
  onlyThroughput: boolean;
}

/** A failure is part of the result, with the step that it ended. */
export async function measureLink(
  transport: Transport,
  target: TransportAddress[],
  { duration, timeout, onlyThroughput }: MeasureOptions,
): Promise<Measurement> {
  const result: Measurement = { bytes: 0 };
  const flows: Flow[] = [];
  let step: NonNullable<Measurement['failure']>['step'] = 'connect';
  /** Runs one step on a new connection, and gives its round trips and its milliseconds. */
  const send = async (
    next: typeof step,
    { size, depth }: typeof BULK,
    wantsMore: (sent: number, elapsed: number) => boolean,
  ) => {
    step = 'connect';
    const dialled = performance.now();
    const header = { mode: next === 'small' ? 'echo' : 'stream', size, first: randomInt(2 ** 16) } as const;
    const flow = await Flow.open({ transport, target, timeout, dialTimeout: timeout }, header);
    const start = performance.now();
    flows.push(flow);
    [step, result.type] = [next, flow.type];
    result.connectMs ??= round(start - dialled, 3);
    const times = await flow.time(depth, (sent) => wantsMore(sent, (performance.now() - start) / 1000));
    result.bytes += times.length * size;
    return { times, elapsed: performance.now() - start };
  };
  try {
    if (!onlyThroughput) {
      const { times } = await send('small', SMALL, (sent, elapsed) => sent < SMALL.count && elapsed < timeout);
      [result.latencyMs, result.minLatencyMs] = [round(quantile(times, 0.5), 4), round(quantile(times, 0), 4)];
      await send('large', LARGE, (sent) => sent < LARGE.count);
    }
    const { times, elapsed } = await send('throughput', BULK, (_, seconds) => seconds < duration);
    result.megabytesPerSecond = round((times.length * BULK.size) / elapsed / 1000, 3);
  } catch (error) {
    result.failure = { step, ...toWarning(error) };
  }
  // After a failure, bytes that are still queued would disturb the next test.
  for (const { connection } of flows) result.failure ? cut(connection) : connection.end();
  return result;
}
