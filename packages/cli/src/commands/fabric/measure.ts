// The test of one direction of one pair. The large messages and the bulk go one way, so a fault shows its direction.
import { randomInt } from 'node:crypto';
import type { Connection, Transport } from '@verbline/core';
import { openFlow } from '../../shared/echo/client.js';
import { quantile, round } from '../../shared/format.js';
import { toWarning } from '../../shared/report.js';
import { cut } from '../../shared/streams.js';
import type { Measurement, RequestOf } from './messages.js';

const STEPS = {
  small: { size: 64, depth: 1, count: 20 },
  /** Larger than any MTU, and than IPoIB's in connected mode. */
  large: { size: 96 * 1024, depth: 1, count: 2 },
  throughput: { size: 256 * 1024, depth: 4, count: Infinity },
};

/** A failure is part of the result, with the step that it ended. `timeout` is the seconds for which the peer may be silent. */
export async function measureLink(transport: Transport, request: RequestOf<'measure'>, timeout: number) {
  const { addresses: target, duration, onlyThroughput } = request;
  const result: Measurement = { bytes: 0 };
  const connections: Connection[] = [];
  let step: NonNullable<Measurement['failure']>['step'] = 'connect';
  /** Runs one step on a new connection for at most `seconds`, and gives its round trips and its milliseconds. */
  const send = async (next: keyof typeof STEPS, seconds: number) => {
    const { size, depth, count } = STEPS[next];
    step = 'connect';
    const dialled = performance.now();
    const header = { mode: next === 'small' ? 'echo' : 'stream', size, first: randomInt(2 ** 16) } as const;
    const flow = await openFlow({ transport, target, timeout, dialTimeout: timeout }, header);
    const start = performance.now();
    connections.push(flow.connection);
    [step, result.type] = [next, flow.type];
    result.connectMs ??= round(start - dialled, 3);
    const times: number[] = [];
    await flow.run(depth, (milliseconds, now) => times.push(milliseconds) < count && now - start < seconds * 1000);
    result.bytes += times.length * size;
    return { times, elapsed: performance.now() - start };
  };
  try {
    if (!onlyThroughput) {
      const { times } = await send('small', timeout);
      [result.latencyMs, result.minLatencyMs] = [round(quantile(times, 0.5), 4), round(quantile(times, 0), 4)];
      await send('large', Infinity);
    }
    const { times, elapsed } = await send('throughput', duration);
    result.megabytesPerSecond = round((times.length * STEPS.throughput.size) / elapsed / 1000, 3);
  } catch (error) {
    result.failure = { step, ...toWarning(error) };
  }
  // After a failure, bytes that are still queued would disturb the next test.
  for (const connection of connections) result.failure ? cut(connection) : connection.end();
  return result;
}
