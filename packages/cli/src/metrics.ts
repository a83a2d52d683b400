import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { formatAddress, type Transport, type TransportStats } from '@verbline/core';
import { addHint } from '@verbline/core/internal';
import { Counter, collectDefaultMetrics, Gauge, Registry } from 'prom-client';

export interface Measured {
  transports: Transport[];
}

type Sample = [labels: Record<string, string | number>, value: number | undefined];
type Figure<Stats> = [name: string, help: string, read: (stats: Stats) => number | undefined];

const TRANSPORT_FIGURES: Figure<TransportStats>[] = [
  ['listeners', 'Open listeners.', (s) => s.listeners],
  ['connections', 'Open connections.', (s) => s.connections],
  ['accepted_total', 'Connections accepted.', (s) => s.accepted],
  ['dialled_total', 'Connections dialled.', (s) => s.dialled],
  ['failed_dials_total', 'Dials that failed.', (s) => s.failedDials],
  ['read_bytes_total', 'Bytes read.', (s) => s.bytesRead],
  ['written_bytes_total', 'Bytes written.', (s) => s.bytesWritten],
  ['rdma_sends_total', 'SENDs posted.', (s) => s.rdma?.sends],
  ['rdma_credit_stalls_total', "Times that a write waited for the peer's credit.", (s) => s.rdma?.creditStalls],
  ['rdma_zero_copy_in_bytes_total', 'Bytes taken from peers by RDMA READ.', (s) => s.rdma?.zeroCopyBytesIn],
  ['rdma_zero_copy_out_bytes_total', 'Bytes that peers took by RDMA READ.', (s) => s.rdma?.zeroCopyBytesOut],
  ['rdma_zero_copy_fallbacks_total', 'Pieces of large writes that were copied.', (s) => s.rdma?.zeroCopyFallbacks],
  ['rdma_refused_total', 'Peers turned away during set-up.', (s) => s.rdma?.refused],
];

/** Figures of the whole process, which every RDMA transport reports alike. */
const PROCESS_FIGURES: Figure<TransportStats>[] = [
  ['rdma_pinned_bytes', 'Memory that the process has pinned.', (s) => s.rdma?.pinnedBytes],
  ['rdma_pinned_limit_bytes', 'The most that the process will pin.', (s) => s.rdma?.pinnedLimit],
];

/** Serves `/metrics` over TCP, which is all that Prometheus speaks. */
export async function serveMetrics(
  { host, port }: { host: string; port: number },
  measured: Measured,
): Promise<AsyncDisposable & { url: string }> {
  const scrape = createScraper(measured);
  const server = createServer((request, response) => {
    if (request.url?.split('?')[0] !== '/metrics') return void response.writeHead(404).end('See /metrics\n');
    scrape().then(
      (text) => response.writeHead(200, { 'content-type': Registry.PROMETHEUS_CONTENT_TYPE }).end(text),
      (error) => response.writeHead(500).end(`${error}\n`),
    );
  });
  server.maxConnections = 64;
  await once(server.listen(port, host), 'listening').catch((error) => Promise.reject(addHint(error)));
  const bound = server.address() as AddressInfo;
  return {
    url: `http://${formatAddress({ host: bound.address, port: bound.port })}/metrics`,
    async [Symbol.asyncDispose]() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function createScraper({ transports }: Measured): () => Promise<string> {
  const ofNode = new Registry();
  collectDefaultMetrics({ register: ofNode });
  return () => {
    const registry = new Registry();
    const wholes = [...new Set(transports)].map((transport) => transport.stats());
    const members = wholes.flatMap((stats) => stats.members ?? [stats]);
    for (const [name, help, read] of TRANSPORT_FIGURES) {
      add(
        registry,
        name,
        help,
        members.map((stats): Sample => [{ type: stats.type }, read(stats)]),
      );
    }
    for (const [name, help, read] of PROCESS_FIGURES) {
      add(registry, name, help, [[{}, members.map(read).find((value) => value !== undefined)]]);
    }
    const fallbacks = wholes.map(({ type, fallbacks }): Sample => [{ type }, fallbacks]);
    add(registry, 'fallbacks_total', 'Dials carried by a later member of a list.', fallbacks);
    add(registry, 'port_counter_total', "An RDMA port's counters, by their names in sysfs.", portSamples(members));
    return Registry.merge([registry, ofNode]).metrics();
  };
}

function portSamples(members: TransportStats[]): Sample[] {
  const ports = new Map(members.flatMap(({ ports }) => ports).map((each) => [`${each.device}/${each.port}`, each]));
  return [...ports.values()].flatMap(({ device, port, counters }) =>
    Object.entries(counters).map(([counter, value]): Sample => [{ device, port, counter }, value]),
  );
}

/** Samples with the same labels are summed. A figure that nothing reports is left out. */
function add(registry: Registry, name: string, help: string, samples: Sample[]): void {
  const known = samples.filter(([, value]) => value !== undefined);
  if (!known[0]) return;
  const options = { name: `verbline_${name}`, help, labelNames: Object.keys(known[0][0]), registers: [registry] };
  const metric = name.endsWith('_total') ? new Counter(options) : new Gauge(options);
  for (const [labels, value] of known) metric.inc(labels, value);
}
