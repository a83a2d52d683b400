import type { PortStats } from './stats.js';

type Counters = PortStats['counters'];

export interface CounterRise {
  device: string;
  port: number;
  /** Its name in `counters/` or `hw_counters/`. */
  counter: string;
  rise: number;
  /** It counts faults, and not traffic. */
  isError: boolean;
}

/** Drivers name their counters freely, but these words mark faults in the standard ones, and in rxe, mlx5 and irdma. */
const FAULT =
  /(^|_)(err|discard|drop|rnr|retry|retrans|timeout|link_downed|out_of_|duplicate|nak|invalid|overrun|truncated|no_route)/;

export function isFaultCounter(name: string): boolean {
  const words = name.replace(/(?<=[a-z\d])(?=[A-Z])/g, '_').toLowerCase();
  // Flushes are how every connection ends.
  return FAULT.test(words) && !words.includes('flush');
}

/** Errors come first. A counter that fell was reset, and one that is new has nothing to be compared with. */
export function risenCounters(before: PortStats[], after: PortStats[]): CounterRise[] {
  const rises = after.flatMap(({ device, port, counters }) => {
    const earlier = before.find((each) => each.device === device && each.port === port)?.counters ?? {};
    return Object.entries(counters).map(([counter, value]) => {
      return { device, port, counter, rise: value - (earlier[counter] ?? value), isError: isFaultCounter(counter) };
    });
  });
  return rises.filter(({ rise }) => rise > 0).sort((one, other) => Number(other.isError) - Number(one.isError));
}

const fetchers = new WeakMap<PortStats, () => Promise<Counters>>();

/** A port whose counters cost nothing until they are asked for. `fetch` reads them off the thread. */
export function lazyPort(
  device: string,
  port: number,
  read: () => Counters,
  fetch: () => Promise<Counters>,
): PortStats {
  let counters: Counters | undefined;
  const stats = {
    device,
    port,
    get counters() {
      counters ??= read();
      return counters;
    },
  };
  fetchers.set(stats, fetch);
  return stats;
}

/** The same ports with their counters read, without holding up the event loop. */
export function fetchPorts(ports: PortStats[]): Promise<PortStats[]> {
  const fetch = async (each: PortStats): Promise<PortStats> => {
    return { device: each.device, port: each.port, counters: await (fetchers.get(each)?.() ?? each.counters) };
  };
  return Promise.all(ports.map(fetch));
}
