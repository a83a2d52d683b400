import type { Transport } from '@verbline/core/api/contract';
import { fetchPorts } from '@verbline/core/api/port-counters';
import { invalidArgument } from '@verbline/core/util/arguments';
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

  // The metrics of one scrape share a snapshot.
  let current: Promise<Snapshot> | undefined;
  const snapshot = (): Promise<Snapshot> => {
    current ??= takeSnapshot({ transports, messengers }).finally(() => {
      current = undefined;
    });
    return current;
  };

  // Plain objects, since prom-client's classes cannot be loaded from an ES module bundle.
  const names = FIGURES.map(({ name: short, help, aggregator, samples }) => {
    const name = `verbline_${short}`;
    const fields = { name, help, type: name.endsWith('_total') ? 'counter' : 'gauge', aggregator };
    // For OpenMetrics the registry changes the name.
    const get = async (): Promise<object> => ({ ...fields, name: metric.name, values: sum(samples(await snapshot())) });
    const metric = { ...fields, reset() {}, get };
    registry.registerMetric(metric as unknown as Metric);
    return name;
  });
  return () => {
    for (const name of names.splice(0)) registry.removeSingleMetric(name);
  };
}

async function takeSnapshot(sources: MetricSources): Promise<Snapshot> {
  const transports = [...new Set(sources.transports)].map((each) => each.stats());
  const messengers = [...new Set(sources.messengers)].map((each) => each.stats());
  const ports = new Map(transports.flatMap(({ ports }) => ports).map((each) => [`${each.device}/${each.port}`, each]));
  return { transports, messengers, ports: await fetchPorts([...ports.values()]) };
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

/** Catches a forgotten `await` here, and not at the first scrape. */
function checkSources(name: string, given: unknown): void {
  const isList = Array.isArray(given) || given instanceof Set;
  if (isList && [...given].every((each) => typeof each?.stats === 'function')) return;
  throw invalidArgument(name, `an array or a set of ${name}`, given);
}
