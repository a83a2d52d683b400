import { formatBytes } from '@verbline/core/util/text';
import type { Context } from '../../shared/context.js';
import type { Load } from './blocks.js';
import type { Counters } from './counters.js';
import type { Rates } from './meter.js';

type Layout = { publicType: string; clusterType: string; processes: object[]; metrics: string | undefined };

const row = (cells: (string | number)[]): string => cells.map((cell) => String(cell).padStart(11)).join('');

export function printStart(context: Context, { daemons, clients, iodepth, bs }: Load, layout: Layout): void {
  const lines = [
    `${daemons} daemons in ${layout.processes.length} processes, ${clients} clients at depth ${iodepth}, blocks of ${formatBytes(bs)}`,
    `public network: ${layout.publicType}, cluster network: ${layout.clusterType}`,
    ...(layout.metrics ? [`metrics at ${layout.metrics}`] : []),
    row(['seconds', 'IOPS', 'MB/s', 'p50 ms', 'p99 ms', 'reconnects', 'heartbeats', 'missed']),
  ];
  context.print({ event: 'started', ...layout }, lines.join('\n'));
}

export function printProgress(context: Context, now: Rates & Counters & { elapsed: number }): void {
  const speed = [now.elapsed.toFixed(1), now.iops, now.megabytesPerSecond, now.latencyMs.p50, now.latencyMs.p99];
  const health = [now.reconnects, `${now.heartbeatPathsUp}/${now.heartbeatPaths} up`, now.heartbeatsMissed];
  context.print({ event: 'progress', ...now }, row([...speed, ...health]));
}

/** Says whether all went well. */
export function printOutcome(context: Context, outcome: Rates & Counters & { peersReported: number }): boolean {
  const { reads, writes, lost, doubled, wrong, failed, peersReported, latencyMs } = outcome;
  const isAccounted = outcome.served === reads + writes && outcome.replicated === writes;
  const ok = isAccounted && lost + doubled + wrong + failed + peersReported === 0;
  const lines = [
    '',
    `${reads} reads and ${writes} writes in ${outcome.seconds} s: ${outcome.iops} IOPS, ${outcome.megabytesPerSecond} MB/s`,
    `latency: p50 ${latencyMs.p50} ms, p99 ${latencyMs.p99} ms, max ${latencyMs.max} ms`,
    `daemons: ${outcome.served} served, ${outcome.replicated} replicated`,
    `sessions: ${outcome.cuts} cuts, ${outcome.reconnects} reconnects and ${outcome.failovers} failovers, counted at both ends`,
    `heartbeats: ${outcome.heartbeatsAnswered} answered, ${outcome.heartbeatsMissed} missed, ${peersReported} daemons reported`,
    `${ok ? 'OK' : 'FAILED'}: ${lost} lost, ${doubled} doubled, ${wrong} wrong, ${failed} failed`,
  ];
  context.print({ event: 'result', ok, ...outcome }, lines.join('\n'));
  return ok;
}
