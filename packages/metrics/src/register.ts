import type { Transport } from '@verbline/core';
import { invalidArgument } from '@verbline/core/lean';
import type { Messenger } from '@verbline/messenger';
import { Counter, Gauge, type Registry, type RegistryContentType } from 'prom-client';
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

  const names = FIGURES.map(({ name: short, help, labelNames, samples }) => {
    const name = `verbline_${short}`;
    const collect = (): void => {
      metric.reset();
      // With no labels, a reset leaves a sample of 0.
      if (labelNames.length === 0) metric.remove({});
      for (const [labels, value] of samples(snapshot())) if (value !== undefined) metric.inc(labels, value);
    };
    const options = { name, help, labelNames, collect, registers: [registry] };
    const metric = name.endsWith('_total') ? new Counter(options) : new Gauge(options);
    return name;
  });
  return () => {
    for (const name of names.splice(0)) registry.removeSingleMetric(name);
  };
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
