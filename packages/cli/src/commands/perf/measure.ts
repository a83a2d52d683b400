import { createHistogram } from 'node:perf_hooks';
import { formatBytes } from '@verbline/core/util/text';
import { type Flow, openFlow, type Peer } from '../../shared/echo/client.js';
import { openRegionFlow, requestRegion } from '../../shared/echo/region.js';
import { round } from '../../shared/format.js';
import { showProgress } from '../../shared/progress.js';

export interface Workload {
  mode: 'echo' | 'stream' | 'read' | 'write';
  size: number;
  depth: number;
  connections: number;
  /** Seconds. */
  duration: number;
}

export type Result = Awaited<ReturnType<typeof measure>>;

const PROGRESS_MS = 250;
const PARALLEL_DIALS = 32;
const WARM_UP_SHARE = 0.2;
const MAX_WARM_UP_SECONDS = 1;

/** Runs one workload, after a warm-up that lets the compiler and the windows settle. */
export async function measure(peer: Peer, { duration, ...workload }: Workload, serverCpu: () => Promise<number>) {
  const header = { ...workload, first: 0 };
  const region = workload.mode === 'read' || workload.mode === 'write' ? await requestRegion(peer, header) : undefined;
  const flows: Flow[] = [];
  while (flows.length < workload.connections) {
    const length = Math.min(PARALLEL_DIALS, workload.connections - flows.length);
    const open = (_: unknown, index: number) =>
      region
        ? openRegionFlow(peer, region.token, header)
        : openFlow(peer, { ...header, first: (flows.length + index) * 7919 });
    flows.push(...(await Promise.all(Array.from({ length }, open))));
  }
  const latency = createHistogram();
  using progress = showProgress(false);
  const label = formatBytes(workload.size);
  using _timer = setInterval(() => progress.update(`${label}: ${latency.count} messages`), PROGRESS_MS);
  const runFor = async (seconds: number): Promise<number> => {
    latency.reset();
    const start = performance.now();
    const onAnswer = (milliseconds: number, now: number): boolean => {
      latency.record(Math.max(1, Math.round(milliseconds * 1e6)));
      return now - start < seconds * 1000;
    };
    await Promise.all(flows.map((flow) => flow.run(workload.depth, onAnswer)));
    return (performance.now() - start) / 1000;
  };

  await runFor(Math.min(duration * WARM_UP_SHARE, MAX_WARM_UP_SECONDS));
  const serverBefore = await serverCpu();
  const clientBefore = process.cpuUsage();
  const seconds = await runFor(duration);
  const { user, system } = process.cpuUsage(clientBefore);
  const serverAfter = await serverCpu();
  await Promise.all(flows.map((flow) => flow.finish()));
  region?.connection.end();

  const percent = (microseconds: number): number => round(microseconds / seconds / 1e4, 1);
  const messages = latency.count;
  return {
    type: [...new Set(flows.map(({ type }) => type))].join(','),
    ...workload,
    seconds: round(seconds, 3),
    messages,
    p50Us: round(latency.percentile(50) / 1000, 1),
    p99Us: round(latency.percentile(99) / 1000, 1),
    messagesPerSecond: round(messages / seconds, 1),
    /** Millions of bytes of payload each second, counted in one direction. */
    megabytesPerSecond: round((messages * workload.size) / seconds / 1e6, 3),
    /** 100 is one core. */
    clientCpuPercent: percent(user + system),
    /** Null if the server does not say. */
    serverCpuPercent: serverAfter > 0 ? percent(serverAfter - serverBefore) : null,
  };
}
