import type { TrafficCounts } from '../api.js';

export function newCounts(): TrafficCounts {
  const traffic = { messagesSent: 0, messagesReceived: 0, bytesSent: 0, bytesReceived: 0, replayed: 0, dropped: 0 };
  return { ...traffic, reconnects: 0, failovers: 0, failbacks: 0, faults: 0, resets: 0 };
}

export function addCounts(total: TrafficCounts, more: TrafficCounts): void {
  for (const key of Object.keys(total) as (keyof TrafficCounts)[]) total[key] += more[key];
}
