import type { PortStats } from '@verbline/core';
import { isFaultCounter } from '@verbline/core/internal';
import type { CounterRise } from './api.js';

/** A port that was not in use before has nothing to be compared with. */
export function risenCounters(before: PortStats[], after: PortStats[]): CounterRise[] {
  const rises = after.flatMap(({ device, port, counters }) => {
    const earlier = before.find((each) => each.device === device && each.port === port)?.counters ?? {};
    return Object.entries(counters).map(([counter, value]) => {
      return { device, port, counter, rise: value - (earlier[counter] ?? value), isError: isFaultCounter(counter) };
    });
  });
  return rises.filter(({ rise }) => rise > 0).sort((one, other) => Number(other.isError) - Number(one.isError));
}

export function describeRises(rises: CounterRise[]): string {
  const errors = rises.filter(({ isError }) => isError);
  const list = errors.map(({ device, port, counter, rise }) => `${device}/${port} ${counter} +${rise}`).join(', ');
  return list && `; error counters rose: ${list}`;
}
