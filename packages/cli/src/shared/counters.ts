import type { PortStats } from '@verbline/core';
import { isFaultCounter } from '@verbline/core/internal';
import { round } from './format.js';

export interface CounterChange {
  value: number;
  /** In the counter's own unit. */
  perSecond: number;
  /** Whether it counts a fault, and rose. */
  risingError: boolean;
}

export interface PortChange {
  device: string;
  port: number;
  counters: Record<string, CounterChange>;
}

export function compareCounters(before: PortStats[], after: PortStats[], seconds: number): PortChange[] {
  return after.map(({ device, port, counters }) => {
    const earlier = before.find((each) => each.device === device && each.port === port)?.counters;
    const changes = Object.entries(counters).map(([name, value]): [string, CounterChange] => {
      // A counter that fell was reset.
      const rise = Math.max(0, value - (earlier?.[name] ?? value));
      return [name, { value, perSecond: round(rise / seconds, 2), risingError: rise > 0 && isFaultCounter(name) }];
    });
    return { device, port, counters: Object.fromEntries(changes) };
  });
}

/** The standard data counters count words of four bytes. */
export function bytesPerUnit(name: string): number | undefined {
  if (/^port_(rcv|xmit)_data$/.test(name)) return 4;
  return /bytes|octets/i.test(name) ? 1 : undefined;
}
