// The test of one direction of one pair. The large messages and the bulk go one way, so a fault shows its direction.
import type { Transport, TransportAddress } from '@verbline/core';
import { Flow } from '../../shared/echo/client.js';
import { quantile, round } from '../../shared/format.js';
import { toWarning } from '../../shared/report.js';
import type { Measurement } from './messages.js';

const SMALL = { size: 64, count: 20 };
/** Larger than any MTU, and than IPoIB's in connected mode. */
const LARGE = { size: 96 * 1024, count: 2 };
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
  const open = async (mode: 'echo' | 'stream', size: number): Promise<Flow> => {
    const peer = { transport, target, timeout, dialTimeout: timeout };
    const flow = await Flow.open(peer, { mode, size, first: Math.floor(Math.random() * 2 ** 16) });
    flows.push(flow);
    result.type = flow.connection.type;
    return flow;
  };
  /** Gives each message's round trip. */
  const send = async (flow: Flow, size: number, depth: number, wantsMore: (sent: number) => boolean) => {
    const times: number[] = [];
    await flow.run(depth, (milliseconds) => wantsMore(times.push(milliseconds)));
    result.bytes += times.length * size;
    return times;
  };
  try {
    if (!onlyThroughput) {
      const start = performance.now();
      const echo = await open('echo', SMALL.size);
      result.connectMs = round(performance.now() - start, 3);
      step = 'small';
      const limit = performance.now() + timeout * 1000;
      const times = await send(echo, SMALL.size, 1, (sent) => sent < SMALL.count && performance.now() < limit);
      result.latencyMs = round(quantile(times, 0.5), 4);
      result.minLatencyMs = round(quantile(times, 0), 4);
      step = 'connect';
      const large = await open('stream', LARGE.size);
      step = 'large';
      await send(large, LARGE.size, 1, (sent) => sent < LARGE.count);
    }
    step = 'connect';
    const bulk = await open('stream', BULK.size);
    step = 'throughput';
    const start = performance.now();
    const { length } = await send(bulk, BULK.size, BULK.depth, () => performance.now() - start < duration * 1000);
    result.megabytesPerSecond = round((length * BULK.size) / (performance.now() - start) / 1000, 3);
  } catch (error) {
    result.failure = { step, ...toWarning(error) };
  }
  // After a failure, bytes that are still queued would disturb the next test.
  for (const { connection } of flows) {
    if (!result.failure) connection.end();
    else if (!connection.destroyed) connection.resetAndDestroy();
  }
  return result;
}
