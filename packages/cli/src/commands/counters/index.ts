import { setTimeout as delay } from 'node:timers/promises';
import { type PortStats, VerblineError } from '@verbline/core';
import { risenCounters } from '@verbline/core/api/port-counters';
import { nativeProvider } from '@verbline/verbs';
import type { Command } from 'commander';
import { action, examples } from '../../shared/context.js';
import { formatTable, round } from '../../shared/format.js';
import * as parse from '../../shared/parse.js';

interface Options {
  watch?: boolean;
  interval: number;
  count?: number;
}

type PortChange = ReturnType<typeof compareCounters>[number];

export function define(command: Command): void {
  command
    .description(
      "Prints the RDMA ports' counters. With --watch it prints the rates of those that move, and marks faults.",
    )
    .argument('[device]', 'only this device')
    .option('-w, --watch', 'go on printing rates')
    .option('-i, --interval <seconds>', 'the time between two readings', parse.seconds(0.01), 1)
    .option('--count <number>', 'stop watching after this many', parse.integer(1));
  examples(command, [
    ['Every counter, once', 'verbline counters'],
    ['Look for loss while a transfer runs', 'verbline counters --watch mlx5_0'],
  ]);
  action<Options>(command, async (context, { watch, interval, count }, device?: string) => {
    let before = readPorts(device);
    if (before.length === 0) throw noPorts(device);
    const values = before.map((port) => section(port, Object.entries(port.counters)));
    if (!watch && count === undefined) return context.print({ ports: before }, values.join('\n'));
    let since = performance.now();
    for (let done = 0; done < (count ?? Infinity); done++) {
      await delay(interval * 1000);
      const [after, now] = [readPorts(device), performance.now()];
      const ports = compareCounters(before, after, (now - since) / 1000);
      const time = new Date().toISOString();
      context.print({ time, ports }, `${time}\n${ports.map(formatRates).join('\n')}\n`);
      [before, since] = [after, now];
    }
  });
}

function readPorts(only: string | undefined): PortStats[] {
  const provider = nativeProvider();
  const ports = provider.ports().filter(({ device }) => only === undefined || device === only);
  return structuredClone(ports.map(provider.portStats));
}

function noPorts(device: string | undefined): VerblineError {
  const names = new Set(readPorts(undefined).map((each) => each.device));
  const message =
    names.size > 0 ? `${device} is not here; there is ${[...names].join(', ')}` : 'There is no RDMA device';
  return new VerblineError('ERR_VERBLINE_UNAVAILABLE', message, { hint: '`verbline devices` says more.' });
}

/** `perSecond` is in the counter's own unit. */
export function compareCounters(before: PortStats[], after: PortStats[], seconds: number) {
  return after.map((now) => {
    const rises = risenCounters(before, [now]);
    const changes = Object.entries(now.counters).map(([name, value]) => {
      const { rise = 0, isError = false } = rises.find(({ counter }) => counter === name) ?? {};
      return [name, { value, perSecond: round(rise / seconds, 2), risingError: isError }] as const;
    });
    return { ...now, counters: Object.fromEntries(changes) };
  });
}

/** The standard data counters count words of four bytes. */
export function bytesPerUnit(name: string): number | undefined {
  if (/^port_(rcv|xmit)_data$/.test(name)) return 4;
  return /bytes|octets/i.test(name) ? 1 : undefined;
}

function formatRates({ device, port, counters }: PortChange): string {
  const moving = Object.entries(counters).filter(([, { perSecond, risingError }]) => perSecond > 0 || risingError);
  const rows = moving.map(([name, { value, perSecond, risingError }]) => {
    const unit = bytesPerUnit(name);
    const rate = unit ? `${((perSecond * unit) / 1e6).toFixed(2)} MB/s` : `${perSecond}/s`;
    return [name, value, rate, risingError ? '<- RISING ERRORS' : ''];
  });
  return section({ device, port, counters }, rows);
}

function section({ device, port, counters }: PortStats | PortChange, rows: (string | number)[][]): string {
  const title = `${device} port ${port}`;
  const ifEmpty = Object.keys(counters).length > 0 ? 'idle' : 'its driver keeps no counters';
  return rows.length > 0 ? `${title}\n${formatTable(rows, 1).replace(/^/gm, '  ')}` : `${title}: ${ifEmpty}`;
}
