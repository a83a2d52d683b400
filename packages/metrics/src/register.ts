import type { Transport } from '@verbline/core';
import { invalidArgument } from '@verbline/core/lean';
import type { Messenger } from '@verbline/messenger';
import type { Metric, Registry, RegistryContentType } from 'prom-client';
import { FIGURES, type Snapshot } from './figures.js';

/** They are gone through at each scrape, so an array or a set may change later. */
export interface MetricSources {
  transports?: readonly Transport[] | ReadonlySet<Transport>;
  /** Their transports are measured only if they are in `transports`. */
  messengers?: readonly Messenger[] | ReadonlySet<Messenger>;
}

/** Adds the `verbline_*` metrics to a prom-client registry, once. Gives the function that takes them out again. */
export function registerMetrics(registry: Registry<RegistryContentType>, sources: MetricSources): () => void {
  if (typeof registry?.registerMetric !== 'function')
    throw invalidArgument('registry', "prom-client's Registry", registry);
  if (!sources?.transports && !sources?.messengers) {
    throw invalidArgument('sources', 'an object such as { transports, messengers }', sources);
  }
  const { transports = [], messengers = [] } = sources;
  checkSources('transports', transports);
  checkSources('messengers', messengers);

  // A scrape collects every metric in one turn, and a port's counters are read from sysfs.
  let current: Snapshot | undefined;
  const snapshot = (): Snapshot => {
    if (current) return current;
    queueMicrotask(() => {
      current = undefined;
    });
    current = { transports: statsOf(transports), messengers: statsOf(messengers) };
    return current;
  };

  // Plain objects, since prom-client's classes cannot be loaded from an ES module bundle.
  const names = FIGURES.map(({ name: short, help, samples }) => {
    const name = `verbline_${short}`;
    const metric: { name: string; type: string } & Record<string, unknown> = {
      name,
      help,
      type: name.endsWith('_total') ? 'counter' : 'gauge',
      aggregator: 'sum',
      reset() {},
      // For OpenMetrics the registry changes the name.
      get: async () => ({
        name: metric.name,
        help,
        type: metric.type,
        aggregator: 'sum',
        values: sum(samples(snapshot())),
      }),
    };
    registry.registerMetric(metric as unknown as Metric);
    return name;
  });
  return () => {
    for (const name of names.splice(0)) registry.removeSingleMetric(name);
  };
}

/** One value for each set of labels. */
function sum(samples: Iterable<readonly [object, number | undefined]>): { labels: object; value: number }[] {
  const totals = new Map<string, { labels: object; value: number }>();
  for (const [labels, value] of samples) {
    const key = JSON.stringify(labels);
    if (value !== undefined) totals.set(key, { labels, value: value + (totals.get(key)?.value ?? 0) });
  }
  return [...totals.values()];
}

function statsOf<Stats>(sources: Iterable<{ stats(): Stats }>): Stats[] {
  return [...new Set(sources)].map((source) => source.stats());
}

/** Catches a forgotten `await` here, and not at the first scrape. */
function checkSources(name: string, given: unknown): void {
  const isList = Array.isArray(given) || given instanceof Set;
  if (isList && [...given].every((each) => typeof each?.stats === 'function')) return;
  throw invalidArgument(name, `an array or a set of ${name}`, given);
}
